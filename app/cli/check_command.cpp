#include "cli/commands.h"
#include "cli/long_work.h"
#include "cli/run_output.h"
#include "workflows/check.h"

namespace clyde {
namespace {

constexpr double checkTimeoutSeconds = 300;

void offerSmallerSize(Report& report)
{
    const std::optional<Define> smaller = suggestSmallerSize(*report.plan);
    report.diagnostics.push_back(
        {.severity = Severity::Note,
         .origin = Origin::Run,
         .message = "checking takes far longer than running, and most faults show in a part of the work",
         .help = fmt::format("Try {}--groups {}, which runs the first and last work-groups of each launch.",
                             smaller ? fmt::format("--set {}={}, or ", smaller->name, smaller->value) : "",
                             suggestedGroups)});
}

int checkOnSimulator(const Options& options, std::optional<std::uint64_t> groups)
{
    Session session;
    auto [report, summary] = [&] {
        const LongWork work(session, fmt::format("Ctrl+C stops; --groups {} checks a sample", suggestedGroups));
        return checkExperiment(session, requestToRun(options), groups);
    }();

    if (summary.hasBegun && (report.status == Status::TimedOut || report.status == Status::Stopped))
        offerSmallerSize(report);
    CommandOutput output = describeRun(report, options);
    output.json["faults"] = summary.faults;
    output.json["complete"] = summary.isComplete;
    if (summary.hasBegun)
        output.text += summary.verdict() + '\n';
    return finish(options, report, output);
}

} // namespace

Action checkCommand(Syntax& syntax, Options& options)
{
    const auto groups = std::make_shared<std::optional<std::uint64_t>>();
    addRunOptions(syntax, options, checkTimeoutSeconds);
    syntax.count("--groups", "COUNT", "Run only this many work-groups of each launch: the first and the last ones", 1,
                 INT32_MAX, [groups](std::uint64_t count) { *groups = count; });
    return [&options, groups] { return checkOnSimulator(options, *groups); };
}

} // namespace clyde
