#include "workspace/fingerprint.h"

#include "base/hash.h"
#include "base/text.h"
#include "experiment/paths.h"

#include <filesystem>

namespace clyde {
namespace {

std::uint64_t versionOfData(const std::string& path)
{
    std::error_code missing;
    const auto written = std::filesystem::last_write_time(path, missing);
    return missing ? 0 : written.time_since_epoch().count();
}

} // namespace

std::uint64_t versionOfText(std::string_view text)
{
    return hash64(withoutBom(text));
}

std::vector<const SourceFile*> sourceFilesOf(const Report& report)
{
    std::vector<const SourceFile*> files;
    if (report.source)
        for (const auto* list : {&report.source->source.sources, &report.source->source.headers})
            for (const SourceFile& file : *list)
                files.push_back(&file);
    if (report.script)
        files.push_back(&*report.script);
    return files;
}

TextOverlay textsOf(const Report& report)
{
    TextOverlay texts{{report.experimentPath, report.experimentText}};
    for (const SourceFile* file : sourceFilesOf(report))
        texts[file->path] = file->written();
    return texts;
}

Versions dataVersionsOf(const JobInput& input)
{
    Versions versions;
    for (const std::string& file : filesNamedBy(input.experiment, input.experimentText).data)
        versions[file] = versionOfData(file);
    return versions;
}

Fingerprint fingerprintOf(const JobInput& input, Versions dataVersions, const Report& report)
{
    Versions texts{{input.experiment,
                    versionOfText(report.experimentText.empty() ? input.experimentText : report.experimentText)}};
    for (const SourceFile* file : sourceFilesOf(report))
        texts[file->path] = versionOfText(file->written());
    for (const std::string& file : report.scriptFiles)
        dataVersions.emplace(file, versionOfData(file));
    return {input.experiment,
            input.request.device,
            input.request.subGroupSize,
            input.request.overrides.variant,
            {std::move(texts), std::move(dataVersions)},
            report.source ? std::nullopt : std::optional(input.revision.sources)};
}

DiskState readDisk(FileVersions files)
{
    DiskState disk{std::move(files)};
    for (auto& [path, version] : disk.files.texts) {
        Result<std::string> text = readText(path, {});
        version = text ? versionOfText(*text) : 0;
        if (text && isExperimentFile(path))
            disk.experiments[path] = std::move(*text);
    }
    for (auto& [path, version] : disk.files.data)
        version = versionOfData(path);
    return disk;
}

} // namespace clyde
