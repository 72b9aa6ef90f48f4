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

} // namespace

int explainCommand(const Options& options)
{
    const Result<std::string> log = options.log == "-" ? readStandardInput() : readFile(options.log);
    if (!log) {
        Report report;
        refuse(report, log.error());
        return finish(options, report);
    }
    const Report report = explainLog(*log, options.request);
    const bool isQuiet = std::ranges::all_of(report.diagnostics, &Diagnostic::isNoise);
    return finish(options, report, {.text = isQuiet ? "The log holds no problems.\n" : ""});
}

} // namespace clyde
