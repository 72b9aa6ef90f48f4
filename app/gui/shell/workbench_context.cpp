#include "gui/shell/workbench_context.h"

#include "experiment/document.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "gui/shell/device_selection.h"

namespace clyde {
namespace {

using JobKind = ExperimentJob::Kind;

constexpr std::chrono::milliseconds pauseAfterTyping{350};
constexpr std::chrono::milliseconds noPause{0};

} // namespace

WorkbenchContext::WorkbenchContext(EditorArea& editors, Engines& engines, DeviceSelection& devices)
    : m_editors(editors), m_engines(engines), m_devices(devices), m_tabs(editors, m_workspace),
      m_scheduler(engines.device, {std::bind_front(&WorkbenchContext::inputFor, this),
                                   std::bind_front(&WorkbenchContext::takeAnswer, this),
                                   [this](const ExperimentJob& job, const ReportPointer& partial) {
                                       if (job.experiment == experimentPath())
                                           emit ranInPart(partial);
                                   }})
{
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &WorkbenchContext::catchUp);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, &WorkbenchContext::watchDisk);
    connect(&engines, &Engines::changed, this, &WorkbenchContext::announceWork);
    connect(&m_tabs, &ExperimentTabs::activeChanged, this, &WorkbenchContext::showActive);
    connect(&m_tabs, &ExperimentTabs::closed, &m_scheduler, &JobScheduler::cancel);
    connect(&m_tabs, &ExperimentTabs::typed, this, [this] { noteChange(pauseAfterTyping, true); });
    connect(&m_tabs, &ExperimentTabs::textChanged, this, [this] {
        announceResults();
        emit textChanged();
    });
    // Closing a tab may drop its edits.
    connect(&editors, &EditorArea::documentClosed, this, [this] {
        noteChange(noPause, false);
        emit textChanged();
    });
    connect(&devices, &DeviceSelection::changed, this, [this] {
        m_workspace.setDevice(m_devices.currentId(), m_devices.subGroupSize());
        noteChange(noPause, true);
    });
}

const OpenExperiment& WorkbenchContext::active() const
{
    static const OpenExperiment none;
    const OpenExperiment* found = m_workspace.find(m_tabs.active());
    return found ? *found : none;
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

void WorkbenchContext::editExperiment(const std::string& text, const QString& gesture)
{
    if (experimentPath().empty())
        return;
    m_tabs.edit(experimentPath(), text, gesture);
    noteChange(noPause, true);
}

void WorkbenchContext::undo()
{
    m_tabs.travel(&Document::undo);
    noteChange(noPause, true);
}

void WorkbenchContext::redo()
{
    m_tabs.travel(&Document::redo);
    noteChange(noPause, true);
}

void WorkbenchContext::setVariant(const std::string& variant)
{
    if (experimentPath().empty() || variant == active().variant)
        return;
    m_workspace.setVariant(experimentPath(), variant);
    noteChange(noPause, true);
    emit textChanged();
}

bool WorkbenchContext::redraft(const std::string& kernel)
{
    if (m_workspace.draftedFrom(experimentPath()).empty())
        return false;
    m_workspace.chooseDraftedKernel(experimentPath(), kernel);
    submitJob({});
    return true;
}

void WorkbenchContext::showFile(const std::string& path, const std::string& text)
{
    const bool wasOpen = m_editors.find(path) != nullptr;
    const Result<Document*> document = m_editors.openOrDraft(path, {});
    if (!document)
        m_editors.notice()->tell(document.error());
    else if (!wasOpen && !(*document)->existsOnDisk())
        (*document)->replaceText(text);
}

std::vector<Define> WorkbenchContext::draftDefines() const
{
    return m_workspace.draftedFrom(experimentPath()).empty() ? std::vector<Define>() : active().draftDefines;
}

Result<> WorkbenchContext::buildWithDefines(const std::vector<Define>& defines)
{
    if (!m_workspace.draftedFrom(experimentPath()).empty()) {
        m_workspace.setDraftDefines(experimentPath(), defines);
        emit requestChanged();
    } else {
        ExperimentDocument document =
            CLYDE_TRY(ExperimentDocument::open(experimentPath(), experimentText(), variant()));
        for (const Define& define : defines)
            CLYDE_TRY(document.set(document.inEffect({"defines", define.name}), tomlExpression(define.value)));
        editExperiment(document.text());
    }
    build();
    return {};
}

void WorkbenchContext::setLive(bool live)
{
    m_isLive = live;
    noteChange(noPause, true);
}

void WorkbenchContext::run(std::optional<std::uint64_t> stopAfter)
{
    submitJob({JobKind::Run, !stopAfter, {}, stopAfter});
}

void WorkbenchContext::submitJob(ExperimentJob job)
{
    m_tabs.followTabs();
    if ((job.experiment = experimentPath()).empty())
        return;
    OpenExperiment& experiment = m_workspace.at(job.experiment);
    if (job.kind == JobKind::Run) {
        experiment.stopAfter = job.stopAfter;
        m_isLiveRunDue = false;
        m_pause.stop();
    }
    if ((job.kind == JobKind::Build || job.kind == JobKind::Run) && !std::exchange(experiment.isTrusted, true))
        emit requestChanged();
    m_scheduler.submit(job, m_workspace.revision());
    announceWork();
}

bool WorkbenchContext::isWorking() const
{
    return std::ranges::any_of(m_engines.device.jobs(),
                               [](const Job& job) { return job.info().role == JobInfo::Role::Command; });
}

bool WorkbenchContext::canStop() const
{
    return std::ranges::any_of(m_engines.all(),
                               [](const Engine* engine) { return std::ranges::any_of(engine->jobs(), &Job::isShown); });
}

void WorkbenchContext::stop()
{
    m_isLiveRunDue = false;
    emit stopAsked();
    m_scheduler.cancelWaiting();
    for (Engine* engine : m_engines.all())
        engine->stop();
}

bool WorkbenchContext::canWork() const
{
    return m_workspace.find(experimentPath()) && m_devices.isKnown();
}

std::optional<Request> WorkbenchContext::requestFor(JobKind kind) const
{
    return canWork() ? std::optional(m_workspace.inputFor({kind, false, experimentPath()}).request) : std::nullopt;
}

JobInput WorkbenchContext::inputFor(const ExperimentJob& job) const
{
    JobInput input = m_workspace.inputFor(job);
    input.editorRevision = m_editors.revision();
    if (job.kind == JobKind::Run)
        input.request.editing->lookedAt = m_lookedAt();
    return input;
}

DeviceInfo WorkbenchContext::device() const
{
    const DeviceList list = m_devices.list();
    const auto chosen = std::ranges::find(list.devices, m_devices.currentId(), &DeviceInfo::id);
    return chosen != list.devices.end() ? *chosen
                                        : DeviceInfo{.extensions = {"cl_khr_fp64", "cl_khr_fp16"}, .hasImages = true};
}

void WorkbenchContext::noteChange(std::chrono::milliseconds pause, bool isEdit)
{
    announceResults();
    m_isLiveRunDue = m_isLive && (m_isLiveRunDue || isEdit);
    m_pause.start(pause);
    emit requestChanged();
}

void WorkbenchContext::catchUp()
{
    watchDisk();
    const bool runs = std::exchange(m_isLiveRunDue, false);
    const JobAnswerPointer known = runs ? newestAttempt() : newestAnswer();
    // A job under way may be for text that has since been taken back, so it proves nothing.
    if (m_devices.currentId().empty() || (known && isCurrent(*known) && !(runs && m_isRunning)))
        return;
    submitJob(runs ? ExperimentJob{JobKind::Run, false, {}, active().stopAfter} : ExperimentJob());
}

void WorkbenchContext::showActive()
{
    m_isLiveRunDue = false;
    announceResults(true);
    noteChange(noPause, false);
}

void WorkbenchContext::takeAnswer(const JobAnswerPointer& answer)
{
    takeText(*answer);
    const bool isNews = m_workspace.take(answer);
    watchDisk();
    announceResults();
    if (!isNews || answer->job.experiment != experimentPath())
        return;
    emit answered(answer);
    if (answer->job.kind == JobKind::Check && !m_devices.currentId().empty())
        submitJob({});
    else if (answer->input.revision.all != m_workspace.revision().all && !m_pause.isActive())
        noteChange(noPause, false);
}

void WorkbenchContext::takeText(const JobAnswer& answer)
{
    const std::string& path = answer.job.experiment;
    const std::string& text = answer.report->experimentText;
    if (answer.input.request.files.front() != path) {
        if (!m_workspace.draftedFrom(path).empty())
            m_tabs.takeDraft(path, text);
    } else if (answer.input.request.editing->adoptsSignatures && text != answer.input.experimentText &&
               m_workspace.textOf(path) == answer.input.experimentText) {
        m_tabs.edit(path, text);
        emit signaturesAdopted();
    }
}

/// Watches anew each time, since a file that is replaced on saving drops out, and only then reads.
void WorkbenchContext::watchDisk()
{
    const FileVersions files = m_workspace.watchedFiles();
    QSet<QString> wanted;
    for (const Versions* versions : {&files.texts, &files.data})
        for (const auto& [path, version] : *versions)
            wanted << QString::fromStdString(path);
    for (const QString& path : m_watcher.files())
        if (!wanted.remove(path))
            m_watcher.removePath(path);
    for (const QString& path : std::as_const(wanted))
        m_watcher.addPath(path);
    m_diskReading.start([this, files](const std::stop_token&) {
        return [this, disk = readDisk(files)] {
            if (!m_workspace.setDisk(disk))
                return announceResults();
            noteChange(pauseAfterTyping, true);
            emit textChanged();
        };
    });
}

void WorkbenchContext::announceResults(bool areAllNew)
{
    const Announced now{prepared(), lastRun(), lastRun() && !isCurrent(*active().results.run)};
    const Announced before = std::exchange(m_announced, now);
    if (areAllNew) {
        emit activeChanged();
        emit textChanged();
    }
    if (areAllNew || now.prepared != before.prepared)
        emit preparedChanged();
    if (areAllNew || now.run != before.run)
        emit runChanged();
    if (areAllNew || now.isStale != before.isStale)
        emit staleChanged();
}

void WorkbenchContext::announceWork()
{
    if (const bool runs = m_scheduler.isPending(JobKind::Run); std::exchange(m_isRunning, runs) != runs)
        emit runningChanged();
    emit workingChanged();
}

} // namespace clyde
