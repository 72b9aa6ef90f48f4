// The part of WorkbenchContext that keeps each experiment's answers.

#include "gui/shell/workbench_context.h"

#include "gui/shell/device_selection.h"
#include "plan/launches.h"

#include <algorithm>
#include <utility>

namespace clyde {

void WorkbenchContext::takeAnswer(const JobAnswerPointer& answer)
{
    const auto found = m_states.find(answer->job.experiment);
    if (found == m_states.end())
        return;
    State& state = found->second;
    const Report& report = *answer->report;
    m_experiments.noteFiles(answer->job.experiment, answer->sourceFiles());
    takeText(*answer);
    if (report.plan && report.experimentText == m_experiments.textOf(answer->job.experiment))
        state.fittedKernels = report.program->kernels;
    // What a run found stays on show until something changes.
    if (answer->job.kind == Job::Kind::Prepare && state.newest && isCurrent(*state.newest)) {
        if (state.newest->job.kind == Job::Kind::Check && report.program) {
            state.prepared = answer->report;
            emit preparedChanged();
        }
        return;
    }
    if (answer->job.kind == Job::Kind::Check)
        return takeCheck(state, answer);

    const bool hasRevived = std::exchange(state.mayRevive, false) && !report.run && reviveResults(state, *answer);
    state.newest = answer;
    if (report.program)
        state.prepared = answer->report;
    if (answer->job.kind == Job::Kind::Run)
        state.attempt = answer;
    if (report.run) {
        state.previousRun = state.results ? state.results->report : nullptr;
        state.results = answer;
        if (report.run->launchesDone == launchCount(report.plan->sequence))
            state.stopAfter.reset();
    }
    if (answer->job.experiment != experimentPath())
        return;

    watchFiles();
    updateStale();
    if (report.program)
        emit preparedChanged();
    if (report.run || hasRevived)
        emit runChanged();
    emit answered(answer);
    if (answer->input.revision != m_revision && !m_pause.isActive())
        schedule({}, false);
}

/// Its plan, limits and times are the simulator's, so the panels get theirs from the device.
void WorkbenchContext::takeCheck(State& state, const JobAnswerPointer& answer)
{
    state.newest = answer;
    if (answer->job.experiment != experimentPath())
        return;
    watchFiles();
    updateStale();
    emit answered(answer);
    if (!m_devices.currentId().empty())
        m_queue.submit({.experiment = experimentPath()});
}

void WorkbenchContext::takeText(const JobAnswer& answer)
{
    const std::string& path = answer.job.experiment;
    const std::string& text = answer.report->experimentText;
    if (answer.input.request.files.front() != path) {
        if (!m_experiments.draftedFrom(path).empty())
            m_experiments.takeDraft(path, text);
    } else if (answer.input.request.adoptSignatures && text != answer.input.experimentText &&
               m_experiments.textOf(path) == answer.input.experimentText) {
        m_experiments.edit(path, text);
        emit signaturesAdopted();
    }
}

void WorkbenchContext::carryOver(const std::string& from, const std::string& to, const std::string& oldText)
{
    State state = m_states[from];
    state.prepared = nullptr;
    state.newest = state.attempt = nullptr;
    if (state.results) {
        auto results = std::make_shared<JobAnswer>(*state.results);
        results->job.experiment = to;
        state.mayRevive = results->report->experimentText == oldText && !results->hasDataFileChanged();
        state.results = state.attempt = std::move(results);
    }
    m_states[to] = std::move(state);
}

/// Results that were carried over hold again once a build at the new place has read the same text.
bool WorkbenchContext::reviveResults(State& state, const JobAnswer& built)
{
    const JobAnswer& old = *state.results;
    if (!built.report->plan || built.input.request.device != old.input.request.device ||
        built.input.request.overrides.variant != old.input.request.overrides.variant ||
        !std::ranges::equal(built.sourceFiles(), old.sourceFiles(), {}, &SourceFile::text, &SourceFile::text))
        return false;
    auto report = std::make_shared<Report>(*old.report);
    report->source = built.report->source;
    report->experimentPath = built.report->experimentPath;
    report->experimentText = built.report->experimentText;
    auto results = std::make_shared<JobAnswer>(old);
    results->input = built.input;
    results->report = std::move(report);
    state.results = state.attempt = std::move(results);
    return true;
}

} // namespace clyde
