#include "cli/output.h"

#include "base/text.h"
#include "diagnostics/render.h"
#include "plan/device_choice.h"

#include <unistd.h>

#include <cstdio>

namespace clyde {
namespace {

int exitCodeOf(Status status)
{
    switch (status) {
    case Status::Ok:
        return 0;
    case Status::BuildFailed:
    case Status::CheckFailed:
    case Status::FaultsFound:
        return 1;
    case Status::Invalid:
        return 2;
    default:
        return 3;
    }
}

void shortenPaths(Diagnostics& diagnostics)
{
    for (Diagnostic& diagnostic : diagnostics) {
        diagnostic.location.file = displayPath(diagnostic.location.file);
        for (Fix& fix : diagnostic.fixes)
            for (Replacement& replacement : fix.replacements)
                replacement.range.file = displayPath(replacement.range.file);
        shortenPaths(diagnostic.children);
    }
}

JsonValue toJson(const SourceLocation& location)
{
    return {{"file", location.file.empty() ? JsonValue() : JsonValue(location.file)},
            {"line", location.line == 0 ? JsonValue() : JsonValue(location.line)},
            {"column", location.column == 0 ? JsonValue() : JsonValue(location.column)},
            {"length", location.length}};
}

JsonValue toJson(const Diagnostic& diagnostic)
{
    constexpr std::array origins{"experiment", "driver", "clang", "driver+clang", "run", "check", "clyde"};
    JsonValue json = toJson(diagnostic.location);
    json["severity"] = nameOf(diagnostic.severity);
    json["message"] = diagnostic.message;
    json["help"] = diagnostic.help;
    json["origin"] = origins.at(static_cast<std::size_t>(diagnostic.origin));
    if (diagnostic.isNoise)
        json["noise"] = true;
    for (const Fix& fix : diagnostic.fixes) {
        JsonValue replacements = JsonValue::array();
        for (const Replacement& replacement : fix.replacements) {
            replacements.push_back(toJson(replacement.range));
            replacements.back()["text"] = replacement.text;
        }
        json["fixes"].push_back({{"title", fix.title}, {"replacements", std::move(replacements)}});
    }
    return json;
}

std::string jsonText(const Report& report, const Diagnostics& diagnostics, const JsonValue& extra)
{
    JsonValue json{{"status", nameOf(report.status)}, {"diagnostics", diagnosticsAsJson(diagnostics)}};
    if (report.device)
        json["device"] = report.device->name;
    if (report.device && !hostOf(report.device->id).empty())
        json["host"] = hostOf(report.device->id);
    if (report.build)
        json["build"] = {
            {"time_ns", report.build->timeNs}, {"cached", report.build->cached}, {"log", report.build->log}};
    json["steps"] = JsonValue::array();
    json["buffers"] = JsonValue::object();
    json["output"] = report.output;
    json.update(extra);
    return json.dump(-1, ' ', false, JsonValue::error_handler_t::replace) + '\n';
}

std::string renderedDiagnostics(const Report& report, const Diagnostics& diagnostics)
{
    const auto textOf = [&report](const std::string& shown) -> std::optional<std::string> {
        const std::string path = absolutePath(shown);
        if (path == report.experimentPath)
            return std::string(withoutBom(report.experimentText));
        if (const SourceFile* file = report.source ? report.source->source.findFile(path) : nullptr)
            return file->text;
        Result<std::string> text = readText(path, {});
        return text && text->find('\0') == std::string::npos ? std::optional(std::move(*text)) : std::nullopt;
    };
    return renderDiagnostics(diagnostics, textOf, isatty(STDERR_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr);
}

void writeAll(std::FILE* stream, std::string_view text)
{
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
}

} // namespace

int finish(const Options& options, const Report& report, const CommandOutput& output)
{
    Diagnostics diagnostics = report.diagnostics;
    shortenPaths(diagnostics);
    writeAll(stdout, options.json ? jsonText(report, diagnostics, output.json) : output.text);
    if (!options.json)
        writeAll(stderr, renderedDiagnostics(report, diagnostics));
    if (std::ferror(stdout) != 0) {
        writeAll(stderr, "error: cannot write to standard output\n");
        return exitCodeOf(Status::Invalid);
    }
    return exitCodeOf(report.status);
}

JsonValue diagnosticsAsJson(Diagnostics diagnostics)
{
    shortenPaths(diagnostics);
    JsonValue list = JsonValue::array();
    for (const Diagnostic* diagnostic : flattened(diagnostics))
        list.push_back(toJson(*diagnostic));
    return list;
}

void refuse(Report& report, Error error)
{
    report.status = Status::Invalid;
    report.diagnostics.push_back(toDiagnostic(std::move(error), Origin::Run));
}

std::string displayPath(const std::string& path)
{
    static const std::string folder = absolutePath(".") + '/';
    return path.starts_with(folder) ? path.substr(folder.size()) : path;
}

} // namespace clyde
