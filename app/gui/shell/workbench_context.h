#pragma once

#include "gui/models/background_job.h"
#include "gui/models/experiment_context.h"
#include "gui/shell/engines.h"
#include "gui/shell/experiment_tabs.h"
#include "workspace/job_scheduler.h"
#include "workspace/workspace.h"

#include <QFileSystemWatcher>

namespace clyde {

class DeviceSelection;

/// A workflow's result, with what it depends on.
template <typename Result>
struct Fingerprinted : Result {
    Fingerprint fingerprint;
};

/// The workspace's active experiment, for the window. It turns changes into signals, and into jobs after a pause.
class WorkbenchContext : public ExperimentContext {
    Q_OBJECT

public:
    WorkbenchContext(EditorArea& editors, Engines& engines, DeviceSelection& devices);

    std::string experimentPath() const override { return m_tabs.active(); }
    std::string experimentText() const override { return m_workspace.textOf(experimentPath()); }
    void editExperiment(const std::string& text, const QString& gesture = {}) override;
    void undo() override;
    void redo() override;
    bool redraft(const std::string& kernel) override;
    void showFile(const std::string& path, const std::string& text) override;
    InputFiles inputFiles() const override;
    std::string variant() const override { return active().variant; }
    void setVariant(const std::string& variant) override;
    ReportPointer prepared() const override { return active().results.prepared; }
    ReportPointer lastRun() const override { return active().results.run ? active().results.run->report : nullptr; }
    ReportPointer previousRun() const override { return active().results.previousRun; }
    bool isStale() const override { return m_announced.isStale; }
    void run(std::optional<std::uint64_t> stopAfter = {}) override;
    bool isRunning() const override { return m_isRunning; }

    void build() { submitJob({ExperimentJob::Kind::Build, true}); }
    void check(const CheckSize& size = {}) { submitJob({ExperimentJob::Kind::Check, true, {}, {}, size}); }
    bool isChecking() const { return m_scheduler.isRunning(ExperimentJob::Kind::Check); }
    /// Those that the user has given for a draft; an experiment of the user's own has them in its text.
    std::vector<Define> draftDefines() const;
    /// Puts them in the experiment, or in place of draftDefines(), and builds.
    Result<> buildWithDefines(const std::vector<Define>& defines);

    /// While live, each change is followed by a run.
    void setLive(bool live);
    /// Names the buffer on show, which a run then reads back first.
    void setLookedAt(std::function<std::string()> lookedAt) { m_lookedAt = std::move(lookedAt); }

    /// Runs `workflow(session, request)` on the active experiment as it is now, in turn with Run. Its result has a
    /// `report`, and goes to `done` as in Engine::submit(), but Fingerprinted. There is no job without a request().
    template <typename Workflow, typename Done>
    Job submit(const QString& activity, Workflow workflow, QObject* receiver, Done done)
    {
        if (!canWork())
            return {};
        const JobInput input = m_workspace.inputFor({ExperimentJob::Kind::Build, true, experimentPath()});
        using Answer = Fingerprinted<std::invoke_result_t<Workflow&, Session&, const Request&>>;
        const auto work = [workflow, input](Session& session) {
            Versions dataVersions = dataVersionsOf(input);
            Answer answer{workflow(session, input.request)};
            answer.fingerprint = fingerprintOf(input, std::move(dataVersions), answer.report);
            return answer;
        };
        return m_engines.device.submit({JobInfo::Role::Command, activity}, work, receiver,
                                       [this, done, start = input.revision](std::optional<Answer> answer) {
                                           if (answer)
                                               m_workspace.learnFiles(answer->fingerprint, start);
                                           watchDisk();
                                           done(std::move(answer));
                                       });
    }

    Engines& engines() const { return m_engines; }
    /// Whether a command has the device, or waits for it.
    bool isWorking() const;
    bool canStop() const;
    /// Ends each job that is shown, on every engine.
    void stop();

    /// The newest answer of any kind, and that of the newest run, finished or not; or null.
    JobAnswerPointer newestAnswer() const { return active().results.newest; }
    JobAnswerPointer newestAttempt() const { return active().results.attempt; }
    bool isCurrent(const Fingerprint& fingerprint) const { return m_workspace.isCurrent(fingerprint); }
    bool isCurrent(const JobAnswer& answer) const { return isCurrent(answer.fingerprint); }
    /// The active experiment as it is now; nothing while there is none, or the drivers have yet to answer.
    std::optional<Request> request() const { return requestFor(ExperimentJob::Kind::Build); }
    /// The same for work that the user did not ask for, which must not run code from a file that is only open.
    std::optional<Request> backgroundRequest() const { return requestFor(ExperimentJob::Kind::Prepare); }
    /// The device to read source for: the chosen one, or else a plain one.
    DeviceInfo device() const;

signals:
    void activeChanged();
    /// For the active experiment.
    void answered(const clyde::JobAnswerPointer& answer);
    /// Run or Build has edited the experiment to fit changed signatures.
    void signaturesAdopted();
    /// The jobs of any engine.
    void workingChanged();
    void stopAsked();
    /// request() may give something else.
    void requestChanged();

private:
    struct Announced {
        ReportPointer prepared;
        ReportPointer run;
        bool isStale = false;
    };

    const OpenExperiment& active() const;
    bool canWork() const;
    std::optional<Request> requestFor(ExperimentJob::Kind kind) const;
    JobInput inputFor(const ExperimentJob& job) const;
    void submitJob(ExperimentJob job);
    void noteChange(std::chrono::milliseconds pause, bool isEdit);
    void catchUp();
    void showActive();
    void takeAnswer(const JobAnswerPointer& answer);
    void takeText(const JobAnswer& answer);
    void watchDisk();
    void announceResults(bool areAllNew = false);
    void announceWork();

    EditorArea& m_editors;
    Engines& m_engines;
    DeviceSelection& m_devices;
    Workspace m_workspace;
    ExperimentTabs m_tabs;
    JobScheduler m_scheduler;
    QTimer m_pause;
    QFileSystemWatcher m_watcher;
    BackgroundJob m_diskReading;
    Announced m_announced;
    bool m_isRunning = false;
    bool m_isLive = false;
    bool m_isLiveRunDue = false;
    std::function<std::string()> m_lookedAt = [] { return std::string(); };
};

} // namespace clyde
