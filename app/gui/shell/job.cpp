#include "gui/shell/job.h"

#include "plan/draft.h"
#include "plan/experiment_paths.h"

namespace clyde {
namespace {

std::filesystem::file_time_type lastWritten(const std::string& path)
{
    std::error_code missing;
    return std::filesystem::last_write_time(path, missing);
}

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

DataFileTimes dataFilesOf(const std::string& experiment, const std::string& text)
{
    DataFileTimes times;
    for (const std::string& file : filesNamedBy(experiment, text).data)
        times[file] = lastWritten(file);
    return times;
}

std::vector<const SourceFile*> JobAnswer::sourceFiles() const
{
    std::vector<const SourceFile*> files;
    if (report->source)
        for (const auto* list : {&report->source->source.sources, &report->source->source.headers})
            for (const SourceFile& file : *list)
                files.push_back(&file);
    return files;
}

bool JobAnswer::hasDataFileChanged() const
{
    return std::ranges::any_of(dataFiles, [](const auto& file) { return lastWritten(file.first) != file.second; });
}

JobAnswerPointer performJob(Session& session, const Job& job, JobInput input)
{
    auto answer = std::make_shared<JobAnswer>();
    answer->job = job;
    answer->dataFiles = dataFilesOf(job.experiment, input.experimentText);

    input.request.adoptSignatures = input.mayAdoptSignatures && job.isCommand;
    if (job.kind == Job::Kind::Prepare)
        input.request.timeout = backgroundTimeout;
    session.deferData(job.kind == Job::Kind::Run); // the views fetch what they show
    Report report = job.kind == Job::Kind::Check
                        ? checkWith(session, input.request, job.checkSize, answer->check)
                        : (job.kind == Job::Kind::Run ? runExperiment : prepareExperiment)(session, input.request);
    session.deferData(false);
    if (job.kind == Job::Kind::Prepare || job.kind == Job::Kind::Build)
        generateCodeAhead(session, report);
    if (job.kind == Job::Kind::Prepare && report.status == Status::TimedOut)
        report.diagnostics.back().help =
            "That is the limit for a build in the background. Build and Run have none, and "
            "Stop ends them. Look for a macro that expands without bound, or a huge unrolled loop.";
    if (report.experimentText.empty())
        report.experimentText = input.experimentText;
    answer->awaitsAdoption = input.mayAdoptSignatures && !job.isCommand && report.program && !report.plan &&
                             adoptSignatures(job.experiment, report.experimentText, *report.program,
                                             input.request.earlierKernels) != report.experimentText;
    answer->report = std::make_shared<const Report>(std::move(report));
    input.request.unsaved.clear();
    input.request.resumeFrom.reset();
    answer->input = std::move(input);
    return answer;
}

} // namespace clyde
