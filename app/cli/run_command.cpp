#include "cli/commands.h"
#include "cli/run_output.h"

namespace clyde {
namespace {

int runOnce(const Options& options)
{
    Session session;
    Report report = runExperiment(session, requestToRun(options));
    const CommandOutput output = describeRun(report, options);
    if (report.run)
        suggestTraces(report, options.request);
    return finish(options, report, output);
}

} // namespace

Action runCommand(Syntax& syntax, Options& options)
{
    addRunOptions(syntax, options);
    return [&options] { return runOnce(options); };
}

} // namespace clyde
