#include "cli/commands.h"
#include "cli/goal_output.h"
#include "cli/long_work.h"

namespace clyde {

Action goalsCommand(Syntax& syntax, Options& options)
{
    syntax.positionals("FILE", "An experiment, or a kernel that has one beside it", options.request.files);
    addBuildOptions(syntax, options, double(defaultGoalTimeout.count()));
    addExperimentOptions(syntax, options);
    return [&options] {
        const Request request = withExperimentBeside(options.request);
        Session session;
        const Verdict verdict = [&] {
            const LongWork work(session, "Ctrl+C stops");
            return judgeGoals(session, request);
        }();
        return finishWithVerdict(options, verdict, request);
    };
}

} // namespace clyde
