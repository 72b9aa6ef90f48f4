#include "gui/shell/workbench_context.h"

#include "engine/engine.h"
#include "gui/editor/editor_area.h"
#include "gui/shell/device_selection.h"

namespace clyde {
namespace {

constexpr std::chrono::milliseconds pauseAfterTyping{350};
constexpr std::chrono::milliseconds noPause{0};

} // namespace

WorkbenchContext::WorkbenchContext(EditorArea& editors, Engine& engine, DeviceSelection& devices, QObject* parent)
    : ExperimentContext(parent), m_editors(editors), m_devices(devices), m_experiments(editors),
      m_queue(engine, [this](const Job& job) { return inputFor(job); })
{
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &WorkbenchContext::catchUp);
    connect(&m_queue, &JobQueue::answered, this, &WorkbenchContext::takeAnswer);
    connect(&m_queue, &JobQueue::visibleJobChanged, this, &WorkbenchContext::updateWorking);
    connect(&m_queue, &JobQueue::answeredInPart, this, [this](const Job& job, const ReportPointer& partial) {
        if (job.experiment == experimentPath())
            emit ranInPart(partial);
    });

    connect(&m_experiments, &ExperimentTabs::activeChanged, this, &WorkbenchContext::showActive);
    connect(&m_experiments, &ExperimentTabs::closed, this, [this](const std::string& path) {
        m_states.erase(path);
        m_queue.forget(path);
    });
    connect(&m_experiments, &ExperimentTabs::moved, this, &WorkbenchContext::carryOver);
    connect(&m_experiments, &ExperimentTabs::textChanged, this, [this](const std::string& path) {
        ++m_revision;
        if (path != experimentPath())
            return;
        updateStale();
        emit textChanged();
    });
    connect(&m_experiments, &ExperimentTabs::typed, this, [this](const std::string& path) {
        path == experimentPath() ? schedule(pauseAfterTyping, true) : noteSourceChange(pauseAfterTyping, true);
    });
    // Closing a tab may drop its edits.
    connect(&editors, &EditorArea::documentClosed, this, [this] {
        noteSourceChange(noPause, false);
        emit textChanged();
    });
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, [this](const QString& path) {
        if (!m_editors.find(path.toStdString()))
            noteSourceChange(pauseAfterTyping, true);
    });
    connect(&devices, &DeviceSelection::changed, this, [this] {
        noteSourceChange(noPause, true);
        m_queue.resume();
    });
}

const WorkbenchContext::State& WorkbenchContext::state() const
{
    static const State none;
    const auto found = m_states.find(experimentPath());
    return found == m_states.end() ? none : found->second;
}

InputFiles WorkbenchContext::inputFiles() const
{
    InputFiles inputs{.unsaved = m_editors.overlay()};
    if (!experimentPath().empty()) {
        inputs.files = {experimentPath()};
        inputs.unsaved[experimentPath()] = experimentText();
    }
    return inputs;
}

std::string WorkbenchContext::experimentText() const
{
    return experimentPath().empty() ? "" : m_experiments.textOf(experimentPath());
}

ReportPointer WorkbenchContext::lastRun() const
{
    return state().results ? state().results->report : nullptr;
}

void WorkbenchContext::editExperiment(const std::string& text, const QString& gesture)
{
    if (experimentPath().empty())
        return;
    m_experiments.edit(experimentPath(), text, gesture);
    schedule(noPause, true);
}

void WorkbenchContext::undo()
{
    m_experiments.undo(experimentPath());
    schedule(noPause, true);
}

void WorkbenchContext::redo()
{
    m_experiments.redo(experimentPath());
    schedule(noPause, true);
}

void WorkbenchContext::setVariant(const std::string& variant)
{
    if (experimentPath().empty() || variant == state().variant)
        return;
    m_states[experimentPath()].variant = variant;
    noteSourceChange(noPause, true);
    emit textChanged();
}

void WorkbenchContext::run(std::optional<std::uint64_t> stopAfter)
{
    submit(Job::Kind::Run, !stopAfter, stopAfter);
}

void WorkbenchContext::build()
{
    submit(Job::Kind::Build, true);
}

void WorkbenchContext::check(const CheckSize& size)
{
    m_experiments.followTabs();
    if (!experimentPath().empty())
        m_queue.submit(
            {.kind = Job::Kind::Check, .isCommand = true, .experiment = experimentPath(), .checkSize = size});
}

void WorkbenchContext::stop()
{
    m_owesLiveRun = false;
    emit stopAsked();
    m_queue.stop();
}

void WorkbenchContext::addBackgroundEngine(Engine& engine)
{
    auto* quickness = new QTimer(&engine);
    quickness->setSingleShot(true);
    connect(quickness, &QTimer::timeout, this, [this, &engine] {
        m_slowEngines.insert(&engine);
        emit workingChanged();
    });
    connect(&engine, &Engine::busyChanged, this, [this, &engine, quickness](bool busy) {
        busy ? quickness->start(longestQuickWork) : quickness->stop();
        if (m_slowEngines.remove(&engine))
            emit workingChanged();
    });
    connect(this, &WorkbenchContext::stopAsked, &engine, &Engine::stop);
}

void WorkbenchContext::setLongWork(const QString& activity, bool active)
{
    if (m_longWork.contains(activity) == active)
        return;
    if (active)
        m_longWork.append(activity);
    else
        m_longWork.removeOne(activity);
    emit workingChanged();
}

void WorkbenchContext::setLive(bool live)
{
    m_isLive = live;
    schedule(noPause, true);
}

void WorkbenchContext::submit(Job::Kind kind, bool isCommand, std::optional<std::uint64_t> stopAfter)
{
    m_experiments.followTabs();
    if (experimentPath().empty())
        return;
    if (kind != Job::Kind::Prepare && !std::exchange(m_states[experimentPath()].isTrusted, true))
        emit requestChanged();
    if (kind == Job::Kind::Run) {
        m_states[experimentPath()].stopAfter = stopAfter;
        m_owesLiveRun = false;
        m_pause.stop();
    }
    m_queue.submit({kind, isCommand, experimentPath(), stopAfter});
}

std::optional<Request> WorkbenchContext::request() const
{
    const auto input = inputFor({.kind = Job::Kind::Build, .experiment = experimentPath()});
    return input ? std::optional(input->request) : std::nullopt;
}

std::optional<Request> WorkbenchContext::backgroundRequest() const
{
    std::optional<Request> untrusting = request();
    if (untrusting)
        untrusting->isTrusted = state().isTrusted;
    return untrusting;
}

std::function<bool(const ReportPointer&)> WorkbenchContext::currencyTest() const
{
    JobAnswer basis{.job = {.experiment = experimentPath()}};
    basis.input = inputFor(basis.job).value_or(JobInput());
    basis.input.request.unsaved.clear();
    basis.dataFiles = dataFilesOf(experimentPath(), experimentText());
    return [this, basis](const ReportPointer& report) mutable {
        basis.report = report;
        return experimentPath() == basis.job.experiment && isCurrent(basis);
    };
}

std::optional<JobInput> WorkbenchContext::inputFor(const Job& job) const
{
    const auto state = m_states.find(job.experiment);
    if (state == m_states.end() || !m_devices.isKnown())
        return std::nullopt;
    const std::string kernel = m_experiments.draftedFrom(job.experiment);
    JobInput input{.experimentText = m_experiments.textOf(job.experiment),
                   .mayAdoptSignatures = kernel.empty() && !m_experiments.isBeingTyped(job.experiment),
                   .editorRevision = m_editors.revision(),
                   .revision = m_revision,
                   .sourceRevision = m_sourceRevision};
    input.request.files = {kernel.empty() ? job.experiment : kernel};
    input.request.unsaved = m_editors.overlay();
    if (!input.experimentText.empty())
        input.request.unsaved[job.experiment] = input.experimentText;
    input.request.overrides.variant = state->second.variant;
    input.request.device = m_devices.currentId();
    input.request.subGroupSize = m_devices.subGroupSize();
    input.request.isTrusted = job.kind != Job::Kind::Prepare || state->second.isTrusted;
    input.request.earlierKernels = state->second.fittedKernels;
    input.request.stopAfter = job.stopAfter;
    if (job.kind == Job::Kind::Run)
        input.request.lookedAt = m_lookedAt();
    const JobAnswerPointer& last = state->second.results;
    if (job.stopAfter && last && last->report->status == Status::Ok &&
        last->report->run->launchesDone <= *job.stopAfter && isCurrent(*last))
        input.request.resumeFrom = last->report;
    return input;
}

bool WorkbenchContext::isCurrent(const JobAnswer& answer) const
{
    const auto isUnchanged = [this](const SourceFile* file) {
        const Document* document = m_editors.find(file->path);
        return (document ? Result<std::string>(document->text()) : readText(file->path, {})) == file->text;
    };
    if (!answer.report->source && answer.input.sourceRevision != m_sourceRevision)
        return false;
    return answer.input.request.device == m_devices.currentId() &&
           answer.input.request.subGroupSize == m_devices.subGroupSize() &&
           answer.input.request.overrides.variant == m_states.at(answer.job.experiment).variant &&
           answer.report->experimentText == m_experiments.textOf(answer.job.experiment) &&
           std::ranges::all_of(answer.sourceFiles(), isUnchanged) && !answer.hasDataFileChanged();
}

void WorkbenchContext::noteSourceChange(std::chrono::milliseconds pause, bool isEdit)
{
    ++m_revision;
    ++m_sourceRevision;
    updateStale();
    schedule(pause, isEdit);
}

void WorkbenchContext::schedule(std::chrono::milliseconds pause, bool isEdit)
{
    if (isEdit)
        for (auto& [path, state] : m_states)
            state.mayRevive = false;
    m_owesLiveRun = m_isLive && (m_owesLiveRun || isEdit);
    m_pause.start(pause);
    emit requestChanged();
}

void WorkbenchContext::catchUp()
{
    const bool runs = std::exchange(m_owesLiveRun, false);
    const JobAnswerPointer& known = runs ? state().attempt : state().newest;
    // A job under way may be for text that has since been taken back, so it proves nothing.
    if (m_devices.currentId().empty() || (known && isCurrent(*known) && !(runs && m_isRunning)))
        return;
    submit(runs ? Job::Kind::Run : Job::Kind::Prepare, false, runs ? state().stopAfter : std::nullopt);
}

void WorkbenchContext::showActive()
{
    if (!experimentPath().empty())
        m_states.try_emplace(experimentPath());
    m_owesLiveRun = false;
    m_isStale = state().results && !isCurrent(*state().results);
    watchFiles();
    emit activeChanged();
    emit textChanged();
    emit preparedChanged();
    emit runChanged();
    emit staleChanged();
    schedule(noPause, false);
}

void WorkbenchContext::watchFiles()
{
    // Watched anew each time, since a file that is replaced on saving drops out.
    if (!m_watcher.files().isEmpty())
        m_watcher.removePaths(m_watcher.files());
    if (const JobAnswerPointer& answer = state().newest) {
        m_watcher.addPath(QString::fromStdString(answer->job.experiment));
        for (const SourceFile* file : answer->sourceFiles())
            m_watcher.addPath(QString::fromStdString(file->path));
        for (const auto& file : answer->dataFiles)
            m_watcher.addPath(QString::fromStdString(file.first));
    }
}

void WorkbenchContext::updateStale()
{
    const bool stale = state().results && !isCurrent(*state().results);
    if (std::exchange(m_isStale, stale) != stale)
        emit staleChanged();
}

void WorkbenchContext::updateWorking()
{
    const std::optional<Job> job = m_queue.visibleJob();
    const bool running = job && job->kind == Job::Kind::Run;
    if (std::exchange(m_isRunning, running) != running)
        emit runningChanged();
    emit workingChanged();
}

} // namespace clyde
