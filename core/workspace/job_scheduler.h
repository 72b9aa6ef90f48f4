#pragma once

#include "engine/engine.h"
#include "workspace/experiment_job.h"

namespace clyde {

/// Decides which experiment job gives way to which, so that neither typing nor Live piles work up: at most one waits
/// in the engine's queue, and one that newer text has overtaken is cancelled.
class JobScheduler : public QObject {
public:
    struct Client {
        /// Asked as a job starts.
        std::function<JobInput(const ExperimentJob&)> inputOf;
        std::function<void(const JobAnswerPointer&)> answered;
        /// The report has the plan, and the results of the buffer that is looked at.
        std::function<void(const ExperimentJob&, const ReportPointer&)> answeredInPart;
    };

    JobScheduler(Engine& engine, Client client);

    /// `present` is the workspace's revision.
    void submit(const ExperimentJob& job, Revision present);
    void cancelWaiting() { m_next.handle.cancelIfWaiting(); }
    void cancel(const std::string& experiment);

    bool isPending(ExperimentJob::Kind kind) const;
    bool isRunning(ExperimentJob::Kind kind) const
    {
        return m_started.handle.isRunning() && m_started.job.kind == kind;
    }

private:
    struct Entry {
        ExperimentJob job;
        Job handle;
    };

    void enqueue(const ExperimentJob& job);
    void limitWait(Revision present);

    Engine& m_engine;
    Client m_client;
    Entry m_started;
    Revision m_startedFrom;
    Entry m_next;
    QTimer m_patience;
};

} // namespace clyde
