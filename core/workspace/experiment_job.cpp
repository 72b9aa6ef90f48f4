#include "workspace/experiment_job.h"

#include "draft/draft.h"

namespace clyde {
namespace {

/// For each wait on the driver in a Prepare job, which nobody asked for.
constexpr std::chrono::seconds backgroundTimeout{20};

Report checkWith(Session& session, Request request, const CheckSize& size, CheckSummary& summary)
{
    request.wantedData.emplace();
    if (size.setting)
        request.overrides.settings.push_back(*size.setting);
    CheckReport checked = checkExperiment(session, request, size.groups);
    summary = checked.summary;
    return std::move(checked.report);
}

} // namespace

JobAnswerPointer performJob(Session& session, const ExperimentJob& job, JobInput input)
{
    using Kind = ExperimentJob::Kind;
    auto answer = std::make_shared<JobAnswer>();
    answer->job = job;
    Versions dataVersions = dataVersionsOf(input);

    input.request.editing->adoptsSignatures = input.mayAdoptSignatures && job.isCommand;
    if (job.kind == Kind::Prepare)
        input.request.timeout = backgroundTimeout;
    session.deferData(job.kind == Kind::Run); // the views fetch what they show
    Report report = job.kind == Kind::Check
                        ? checkWith(session, input.request, job.checkSize, answer->check)
                        : (job.kind == Kind::Run ? runExperiment : prepareExperiment)(session, input.request);
    session.deferData(false);
    if (job.kind == Kind::Prepare || job.kind == Kind::Build)
        generateCodeAhead(session, report);
    if (job.kind == Kind::Prepare && report.status == Status::TimedOut)
        report.diagnostics.back().help =
            "That is the limit for a build in the background. Build and Run have none, and "
            "Stop ends them. Look for a macro that expands without bound, or a huge unrolled loop.";
    if (report.experimentText.empty())
        report.experimentText = input.experimentText;
    answer->awaitsAdoption = input.mayAdoptSignatures && !job.isCommand && report.program && !report.plan &&
                             adoptSignatures(job.experiment, report.experimentText, *report.program,
                                             input.request.editing->earlierKernels) != report.experimentText;
    answer->fingerprint = fingerprintOf(input, std::move(dataVersions), report);
    answer->report = std::make_shared<const Report>(std::move(report));
    input.request.unsaved.clear();
    input.request.resumeFrom.reset();
    input.request.editing->showEarly = nullptr;
    answer->input = std::move(input);
    return answer;
}

} // namespace clyde
