#include "base/hash.h"
#include "base/text.h"
#include "export/host_program.h"
#include "system/file_system.h"
#include "system/process.h"

#include <fmt/ranges.h>

#include <filesystem>
#include <set>

namespace clyde {
namespace {

/// Lists what exports have written to a folder, so that an untouched file can be told from the user's work.
constexpr const char* manifestName = ".clyde-export";

std::string manifestLine(const std::string& path, std::string_view contents)
{
    return fmt::format("{} {}\n", hashHex(contents), path);
}

std::set<std::string> readManifest(const std::string& folder)
{
    const std::string text = readFile(resolvePath(folder, manifestName)).value_or("");
    const LineIndex index(text);
    std::set<std::string> lines;
    for (int number = 1; number < index.lineCount(); ++number)
        lines.insert(std::string(index.line(number)) + '\n');
    return lines;
}

/// Files that take their places together, so that a full disk leaves an earlier export whole.
class StagedFiles {
public:
    StagedFiles() = default;
    StagedFiles(const StagedFiles&) = delete;
    StagedFiles& operator=(const StagedFiles&) = delete;

    ~StagedFiles()
    {
        std::error_code ignored;
        for (const std::string& target : m_targets)
            std::filesystem::remove(draftOf(target), ignored);
    }

    Result<> add(const std::string& path, std::string_view contents)
    {
        namespace fs = std::filesystem;
        std::error_code error;
        if (fs::create_directories(folderOf(path), error); error)
            return fail("cannot make the folder '{}': {}", folderOf(path), error.message());
        const std::string target = fs::weakly_canonical(path, error);
        const fs::file_status old = fs::status(target, error);
        if (fs::exists(old) && (!fs::is_regular_file(old) || !checkWritable(target)))
            return fail("cannot write '{}': it is read-only, or not a regular file", path);
        m_targets.push_back(target);
        CLYDE_TRY(writeFile(draftOf(target), contents).map_error([&](const Error& failure) {
            return Error{replaceAll(failure.message, draftOf(target), path)};
        }));
        if (fs::exists(old))
            fs::permissions(draftOf(target), old.permissions(), error);
        return {};
    }

    Result<> commit() const
    {
        std::error_code error;
        for (const std::string& target : m_targets)
            if (std::filesystem::rename(draftOf(target), target, error); error)
                return fail("cannot write '{}': {}", target, error.message());
        return {};
    }

private:
    static std::string draftOf(const std::string& target) { return fmt::format("{}.{}.new", target, thisProcess()); }

    std::vector<std::string> m_targets;
};

} // namespace

std::string findEndangeredFile(const std::vector<HostFile>& files, const std::string& folder)
{
    const std::set<std::string> manifest = readManifest(folder);
    for (const HostFile& file : files) {
        std::string path = resolvePath(folder, file.path);
        if (std::error_code absent; !std::filesystem::exists(path, absent))
            continue;
        const Result<std::string> old = readFile(path, UINT64_MAX);
        if (!old || (*old != file.contents.text() && !manifest.contains(manifestLine(file.path, *old))))
            return path;
    }
    return {};
}

Result<> saveHostProgram(const std::vector<HostFile>& files, const std::string& folder, const InputFiles& inputs)
{
    std::set<std::string> manifest = readManifest(folder);
    std::map<std::string, std::string_view> changed;
    std::vector<std::string> paths;
    for (const HostFile& file : files) {
        manifest.insert(manifestLine(file.path, file.contents.text()));
        if (const std::string path = resolvePath(folder, file.path); readFile(path, UINT64_MAX) != file.contents.text())
            changed[paths.emplace_back(path)] = file.contents.text();
    }
    CLYDE_TRY(inputs.checkOutputs(paths));
    StagedFiles staged;
    for (const auto& [path, contents] : changed)
        CLYDE_TRY(staged.add(path, contents));
    CLYDE_TRY(writeFile(resolvePath(folder, manifestName), fmt::to_string(fmt::join(manifest, ""))));
    return staged.commit();
}

} // namespace clyde
