#include "cli/output.h"

#include "base/text.h"
#include "device/device_choice.h"
#include "diagnostics/render.h"
#include "system/process.h"

#include <cstdio>
#include <cstring>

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

JsonValue reportAsJson(const Report& report, const Diagnostics& diagnostics, const JsonValue& extra)
{
    JsonValue json{{"status", nameOf(report.status)}, {"diagnostics", diagnosticsAsJson(diagnostics)}};
    if (report.device)
        json["device"] = report.device->name;
    if (report.device && !hostOf(report.device->id).empty())
        json["host"] = hostOf(report.device->id);
    if (report.build)
        json["build"] = {
            {"time_ns", report.build->timeNs}, {"cached", report.build->cached}, {"log", report.build->log}};
    if (report.isDrafted)
        json["drafted"] = true;
    for (const MissingDefine& missing : report.missingDefines)
        json["missing_defines"].push_back(missing.name);
    json["steps"] = JsonValue::array();
    json["buffers"] = JsonValue::object();
    json["output"] = report.output;
    json.update(extra);
    return json;
}

void writeJson(const JsonValue& json, const CommandOutput& output, const ByteSink& sink)
{
    if (json.is_binary())
        return output.streamed[json.get_binary().subtype()].second(sink);
    if (output.streamed.empty() || !json.is_structured())
        return sink(json.dump(-1, ' ', false, JsonValue::error_handler_t::replace));
    sink(json.is_object() ? "{" : "[");
    for (auto item = json.begin(); item != json.end(); ++item) {
        sink(item == json.begin() ? "" : ",");
        if (json.is_object()) {
            writeJson(item.key(), output, sink);
            sink(":");
        }
        writeJson(*item, output, sink);
    }
    sink(json.is_object() ? "}" : "]");
}

void writeText(const CommandOutput& output, const ByteSink& sink)
{
    const std::string_view text = output.text;
    std::size_t written = 0;
    for (const auto& [offset, produce] : output.streamed) {
        sink(text.substr(written, offset - written));
        produce(sink);
        written = offset;
    }
    sink(text.substr(written));
}

std::string renderedDiagnostics(const Report& report, const Diagnostics& diagnostics)
{
    const auto textOf = [&report](const std::string& shown) -> std::optional<std::string> {
        const std::string path = absolutePath(shown);
        if (path == report.experimentPath)
            return std::string(withoutBom(report.experimentText));
        if (const SourceFile* file = report.source ? report.source->source.findFile(path) : nullptr)
            return file->written();
        Result<std::string> text = readText(path, {});
        return text && text->find('\0') == std::string::npos ? std::optional(std::move(*text)) : std::nullopt;
    };
    return renderDiagnostics(diagnostics, textOf,
                             isTerminal(StandardStream::Error) && std::getenv("NO_COLOR") == nullptr);
}

} // namespace

JsonValue CommandOutput::stream(Producer producer)
{
    streamed.emplace_back(text.size(), std::move(producer));
    return JsonValue::binary({}, streamed.size() - 1);
}

int finish(const Options& options, const Report& report, const CommandOutput& output)
{
    Diagnostics diagnostics = report.diagnostics;
    shortenPaths(diagnostics);
    int failure = 0;
    const ByteSink sink = [&failure](std::string_view text) {
        if (failure == 0 && !text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) < text.size())
            failure = errno;
    };
    if (options.json) {
        writeJson(reportAsJson(report, diagnostics, output.json), output, sink);
        sink("\n");
    } else {
        writeText(output, sink);
    }
    if (std::fflush(stdout) != 0)
        failure = errno;

    std::string complaints = options.json ? "" : renderedDiagnostics(report, diagnostics);
    if (failure != 0)
        complaints += fmt::format("error: cannot write to standard output: {}\n", std::strerror(failure));
    std::fwrite(complaints.data(), 1, complaints.size(), stderr);
    return exitCodeOf(failure != 0 ? Status::Invalid : report.status);
}

int finishWithRefusal(const Options& options, Error error, const CommandOutput& output)
{
    Report report;
    refuse(report, std::move(error));
    return finish(options, report, output);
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
