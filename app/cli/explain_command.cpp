#include "base/units.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "workflows/explain_log.h"

#include <array>
#include <cstring>
#include <fstream>
#include <iostream>

namespace clyde {
namespace {

/// A log often comes through a pipe.
Result<std::string> readLog(const std::string& path)
{
    std::ifstream file(path == "-" ? "/dev/null" : path, std::ios::binary);
    std::istream& stream = path == "-" ? std::cin : file;
    std::string text;
    std::array<char, 65'536> piece{};
    while (stream.read(piece.data(), piece.size()).gcount() > 0)
        if (text.append(piece.data(), stream.gcount()).size() > maxTextFileSize)
            return fail("cannot read '{}': the limit for a log is {}", path, formatBytes(maxTextFileSize));
    if (!stream.eof() || stream.bad())
        return fail("cannot read '{}': {}", path, std::strerror(errno));
    return text;
}

int explainLogAt(const Options& options, const std::string& path)
{
    const Result<std::string> log = readLog(path);
    if (!log)
        return finishWithRefusal(options, log.error());
    const Report report = explainLog(*log, options.request);
    const bool isQuiet = std::ranges::all_of(report.diagnostics, &Diagnostic::isNoise);
    return finish(options, report, {.text = isQuiet ? "The log holds no problems.\n" : ""});
}

} // namespace

Action explainCommand(Syntax& syntax, Options& options)
{
    const auto log = std::make_shared<std::string>();
    syntax.positional("LOG", "The log, or - for standard input", *log);
    syntax.repeated("--source", "FILE", "A source that was built, or its experiment, to mark and suggest fixes for",
                    [&options](const std::string& path) {
                        options.request.files.push_back(path);
                        return Result<>();
                    });
    addPreprocessorOptions(syntax, options);
    addExperimentOptions(syntax, options);
    return [&options, log] { return explainLogAt(options, *log); };
}

} // namespace clyde
