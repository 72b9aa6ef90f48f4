#include "cli/commands.h"
#include "cli/run_output.h"
#include "html_report/html_report.h"
#include "html_report/report_goals.h"
#include "workflows/quick_check.h"

namespace clyde {
namespace {

/// A request that names a missing buffer is passed on as it is, to be refused.
Report runKeepingEveryBuffer(Session& session, const Request& request)
{
    Request everything = request;
    everything.wantedData.reset();
    Report report = runExperiment(session, everything);
    const auto isMissing = [&plan = report.plan](const std::string& name) {
        return plan && std::ranges::count(plan->buffers, name, &BufferPlan::name) == 0;
    };
    return std::ranges::any_of(*request.wantedData, isMissing) ? runExperiment(session, request) : report;
}

int runOnce(const Options& options, const std::string& reportPath)
{
    Session session;
    session.deferData(reportPath.empty()); // printing and saving fetch only the outputs
    const Request request = requestToRun(options);
    Report report = reportPath.empty() ? runExperiment(session, request) : runKeepingEveryBuffer(session, request);
    explainBadRun(session, report);
    const CommandOutput output = describeRun(report, options);
    if (!reportPath.empty())
        if (const Result<> written = writeHtmlReport(reportPath, report, judgeGoalsOfRun(session, report, request));
            !written)
            refuse(report, written.error());
    if (report.run)
        suggestTraces(report, options.request);
    return finish(options, report, output);
}

} // namespace

Action runCommand(Syntax& syntax, Options& options)
{
    addRunOptions(syntax, options);
    const auto reportPath = std::make_shared<std::string>();
    syntax.value("--report", "FILE.html", "Write the source, problems, pictures and timings as one web page",
                 [&options, reportPath](const std::string& path) {
                     options.writtenFiles.push_back(path);
                     return checkReportPath(*reportPath = path).and_then([&path] { return checkResultPath(path); });
                 });
    return [&options, reportPath] { return runOnce(options, *reportPath); };
}

} // namespace clyde
