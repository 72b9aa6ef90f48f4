#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "workflows/build_everywhere.h"

#include <set>
#include <tuple>

namespace clyde {
namespace {

std::string tableOfVerdicts(const std::vector<Report>& reports)
{
    std::size_t width = 0;
    for (const Report& report : reports)
        width = std::max(width, characterCount(report.device->name));
    std::string table;
    for (std::size_t index = 0; index < reports.size(); ++index) {
        const Report& report = reports[index];
        const std::string row = fmt::format("{:<2} {:<{}}  {:<9} {}", index, report.device->name, width,
                                            verdictOf(report), reasonOf(report));
        table.append(trimmed(row)).append("\n");
    }
    return table;
}

/// The first failure's status, and each problem once, however many devices report it.
Report combined(const std::vector<Report>& reports)
{
    Report all{.source = reports.front().source,
               .experimentPath = reports.front().experimentPath,
               .experimentText = reports.front().experimentText};
    std::set<std::tuple<std::string, int, int, std::string>> seen;
    for (const Report& report : reports) {
        if (all.status == Status::Ok)
            all.status = report.status;
        for (const Diagnostic& found : report.diagnostics)
            if (seen.emplace(found.location.file, found.location.line, found.location.column, found.message).second)
                all.diagnostics.push_back(found);
    }
    return all;
}

} // namespace

int buildOnAllDevices(const Options& options)
{
    Session session;
    const std::vector<Report> reports = buildEverywhere(session, withExperimentBeside(options.request));
    if (!reports.back().device)
        return finish(options, reports.back());
    CommandOutput output{.text = tableOfVerdicts(reports)};
    for (const Report& report : reports)
        output.json["devices"].push_back({{"name", report.device->name},
                                          {"status", nameOf(report.status)},
                                          {"reason", reasonOf(report)},
                                          {"diagnostics", diagnosticsAsJson(report.diagnostics)}});
    return finish(options, combined(reports), output);
}

} // namespace clyde
