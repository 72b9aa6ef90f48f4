#include "cli/commands.h"
#include "cli/run_output.h"

namespace clyde {

int runCommand(const Options& options)
{
    Session session;
    Report report = runExperiment(session, requestToRun(options));
    const CommandOutput output = describeRun(report, options);
    if (report.run)
        suggestTraces(report, options.request);
    return finish(options, report, output);
}

} // namespace clyde
