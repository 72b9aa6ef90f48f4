#include "base/units.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "workflows/explain_log.h"

#include <array>
#include <cstdio>

namespace clyde {
namespace {

Result<std::string> readStandardInput()
{
    std::string text;
    std::array<char, 65'536> piece{};
    while (const std::size_t size = std::fread(piece.data(), 1, piece.size(), stdin))
        if (text.append(piece.data(), size).size() > maxTextFileSize)
            return fail("standard input holds more than {}, the limit for a log", formatBytes(maxTextFileSize));
    return text;
}

int explainLogAt(const Options& options, const std::string& path)
{
    const Result<std::string> log = path == "-" ? readStandardInput() : readFile(path);
    if (!log) {
        Report report;
        refuse(report, log.error());
        return finish(options, report);
    }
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
    return [&options, log] { return explainLogAt(options, *log); };
}

} // namespace clyde
