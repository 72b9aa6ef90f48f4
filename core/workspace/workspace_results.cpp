// The part of Workspace that keeps each experiment's answers.

#include "plan/launches.h"
#include "workspace/workspace.h"

namespace clyde {
namespace {

/// A moved experiment's run holds again once a build at the new place has read the same.
void reviveMovedRun(ExperimentResults& results, const JobAnswer& built)
{
    const JobAnswer& old = *results.run;
    const auto settingsOf = [](const Fingerprint& one) {
        return std::tie(one.device, one.subGroupSize, one.variant, one.files.data);
    };
    if (!built.report->plan || settingsOf(built.fingerprint) != settingsOf(old.fingerprint) ||
        !std::ranges::equal(sourceFilesOf(*built.report), sourceFilesOf(*old.report), {}, &SourceFile::text,
                            &SourceFile::text))
        return;
    auto report = std::make_shared<Report>(*old.report);
    report->source = built.report->source;
    report->experimentPath = built.report->experimentPath;
    report->experimentText = built.report->experimentText;
    results.run = results.attempt =
        std::make_shared<const JobAnswer>(JobAnswer{old.job, built.input, std::move(report), built.fingerprint});
}

} // namespace

void Workspace::move(const std::string& from, const std::string& oldText, const std::string& to,
                     const std::string& kernel)
{
    const OpenExperiment& old = at(from);
    OpenExperiment moved{.kernel = kernel,
                         .variant = old.variant,
                         .draftDefines = old.draftDefines,
                         .isTrusted = old.isTrusted,
                         .stopAfter = old.stopAfter,
                         .fittedKernels = old.fittedKernels,
                         .results = {.previousRun = old.results.previousRun}};
    if (old.results.run) {
        auto run = std::make_shared<JobAnswer>(*old.results.run);
        run->job.experiment = to;
        run->fingerprint.experiment.clear();
        if (run->report->experimentText == oldText)
            moved.movedText = textOf(to);
        moved.results.run = moved.results.attempt = std::move(run);
    }
    m_experiments[to] = std::move(moved);
}

bool Workspace::take(const JobAnswerPointer& answer)
{
    using Kind = ExperimentJob::Kind;
    OpenExperiment& experiment = at(answer->job.experiment);
    ExperimentResults& results = experiment.results;
    const Report& report = *answer->report;
    learnFiles(answer->fingerprint, answer->input.revision);
    if (report.source)
        experiment.sources.clear();
    for (const SourceFile* file : sourceFilesOf(report))
        experiment.sources.insert(file->path);
    if (report.plan && report.experimentText == textOf(answer->job.experiment))
        experiment.fittedKernels = report.program->kernels;

    // What a run or a check found stays on show until something changes.
    const bool isNews = answer->job.kind != Kind::Prepare || !results.newest || !isCurrent(results.newest->fingerprint);
    if (isNews)
        results.newest = answer;
    // A check's plan, limits and times are the simulator's, so the device's come from the next Prepare.
    if (answer->job.kind == Kind::Check)
        return true;
    if (report.program && (isNews || results.newest->job.kind == Kind::Check))
        results.prepared = answer->report;
    if (std::exchange(experiment.movedText, std::nullopt) == answer->input.experimentText && !report.run)
        reviveMovedRun(results, *answer);
    if (answer->job.kind == Kind::Run)
        results.attempt = answer;
    if (report.run) {
        results.previousRun = results.run ? results.run->report : nullptr;
        results.run = answer;
        if (report.run->launchesDone == launchCount(report.plan->sequence))
            experiment.stopAfter.reset();
    }
    return isNews;
}

} // namespace clyde
