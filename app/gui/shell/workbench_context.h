#pragma once

#include "gui/models/experiment_context.h"
#include "gui/shell/job_queue.h"
#include "gui/shell/experiment_tabs.h"

#include <QFileSystemWatcher>
#include <QSet>
#include <QTimer>

namespace clyde {

class DeviceSelection;

/// The active experiment, over the editor's documents and the engine. It decides when to prepare and to run,
/// keeps each open experiment's answers, and knows whether they still hold.
class WorkbenchContext : public ExperimentContext {
    Q_OBJECT

public:
    WorkbenchContext(EditorArea& editors, Engine& engine, DeviceSelection& devices, QObject* parent = nullptr);

    std::string experimentPath() const override { return m_experiments.active(); }
    std::string experimentText() const override;
    void editExperiment(const std::string& text, const QString& gesture = {}) override;
    void undo() override;
    void redo() override;
    InputFiles inputFiles() const override;
    std::string variant() const override { return state().variant; }
    void setVariant(const std::string& variant) override;
    ReportPointer prepared() const override { return state().prepared; }
    ReportPointer lastRun() const override;
    ReportPointer previousRun() const override { return state().previousRun; }
    bool isStale() const override { return m_isStale; }
    void run(std::optional<std::uint64_t> stopAfter = {}) override;
    bool isRunning() const override { return m_isRunning; }

    void build();
    void check(const CheckSize& size = {});
    bool isChecking() const { return m_queue.visibleJob() && m_queue.visibleJob()->kind == Job::Kind::Check; }
    void stop();
    /// Whether a build, a run, a check or long work is under way. Preparing in the background does not count.
    bool isWorking() const { return m_queue.visibleJob().has_value() || !m_longWork.isEmpty(); }
    /// As isWorking(), but preparing counts once it is slow.
    bool showsProgress() const { return isWorking() || m_queue.isPreparingSlowly(); }
    bool canStop() const { return showsProgress() || !m_slowEngines.isEmpty(); }
    /// For a feature whose own engine follows the editor: Stop ends its work too, and is offered while that is slow.
    void addBackgroundEngine(Engine& engine);
    /// For a feature that does work of its own, such as "Tracing", and ends it on stopAsked().
    void setLongWork(const QString& activity, bool active);
    /// The newest such activity, or "".
    QString longWork() const { return m_longWork.value(m_longWork.size() - 1); }
    /// Names the buffer on show, which a run then reads back first.
    void setLookedAt(std::function<std::string()> lookedAt) { m_lookedAt = std::move(lookedAt); }
    /// While live, each change is followed by a run.
    void setLive(bool live);

    /// The newest answer of any kind, and that of the newest run, finished or not; or null.
    JobAnswerPointer newestAnswer() const { return state().newest; }
    JobAnswerPointer newestAttempt() const { return state().attempt; }
    /// Whether the same job would now start from the same text, files and device.
    bool isCurrent(const JobAnswer& answer) const;
    /// The active experiment as it is now; nothing while there is none, or the drivers have yet to answer.
    std::optional<Request> request() const;
    /// The same for work that the user did not ask for, which must not run code from a file that is only open.
    std::optional<Request> backgroundRequest() const;
    /// For work that starts from request() now: a test of whether its report is still that of the present text.
    std::function<bool(const ReportPointer&)> currencyTest() const;

signals:
    void activeChanged();
    /// For the active experiment.
    void answered(const clyde::JobAnswerPointer& answer);
    /// Run or Build has edited the experiment to fit changed signatures.
    void signaturesAdopted();
    void workingChanged();
    void stopAsked();
    /// request() may give something else.
    void requestChanged();

private:
    struct State {
        std::string variant;
        bool isTrusted = false;                 ///< the user has built or run it
        std::optional<std::uint64_t> stopAfter; ///< of the newest run, which Live repeats
        std::vector<KernelInfo> fittedKernels;  ///< the signatures that the text last had a plan with
        ReportPointer prepared;
        ReportPointer previousRun;
        JobAnswerPointer newest;
        JobAnswerPointer attempt;
        JobAnswerPointer results;
        bool mayRevive = false; ///< `results` held until Save As, and nothing has been edited since
    };

    const State& state() const;
    std::optional<JobInput> inputFor(const Job& job) const;
    void submit(Job::Kind kind, bool isCommand, std::optional<std::uint64_t> stopAfter = {});
    void noteSourceChange(std::chrono::milliseconds pause, bool isEdit);
    void schedule(std::chrono::milliseconds pause, bool isEdit);
    void catchUp();
    void showActive();
    void takeAnswer(const JobAnswerPointer& answer);
    void takeCheck(State& state, const JobAnswerPointer& answer);
    void takeText(const JobAnswer& answer);
    void carryOver(const std::string& from, const std::string& to, const std::string& oldText);
    static bool reviveResults(State& state, const JobAnswer& built);
    void watchFiles();
    void updateStale();
    void updateWorking();

    EditorArea& m_editors;
    DeviceSelection& m_devices;
    ExperimentTabs m_experiments;
    JobQueue m_queue;
    std::map<std::string, State> m_states;
    QTimer m_pause;
    QFileSystemWatcher m_watcher;
    std::uint64_t m_revision = 0;
    std::uint64_t m_sourceRevision = 0;
    bool m_isLive = false;
    bool m_owesLiveRun = false;
    bool m_isStale = false;
    bool m_isRunning = false;
    QStringList m_longWork;
    QSet<const Engine*> m_slowEngines;
    std::function<std::string()> m_lookedAt = [] { return std::string(); };
};

} // namespace clyde
