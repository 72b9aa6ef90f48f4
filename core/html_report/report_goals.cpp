#include "html_report/report_goals.h"

#include "teaching/student_work.h"

namespace clyde {

std::optional<Verdict> judgeGoalsOfRun(Session& session, const Report& run, const Request& request)
{
    if (!run.device || !run.source)
        return std::nullopt;
    Request same{.files = {run.experimentPath},
                 .unsaved = {{run.experimentPath, run.experimentText}},
                 .overrides = request.overrides,
                 .device = run.device->id,
                 .timeout = request.timeout.value_or(defaultGoalTimeout)};
    for (const auto* files : {&run.source->source.sources, &run.source->source.headers})
        for (const SourceFile& file : *files)
            same.unsaved[file.path] = file.text;
    if (const std::optional<StudentWork> work = StudentWork::owning(run.experimentPath);
        work && run.source->source.findFile(work->kernelPath()))
        return work->judge(session, same);
    const Result<Value> toml = parseToml(run.experimentPath, run.experimentText);
    return toml && toml->find("goals") ? std::optional(judgeGoals(session, same)) : std::nullopt;
}

} // namespace clyde
