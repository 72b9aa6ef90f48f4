#pragma once

#include "engine/job.h"
#include "engine/session.h"

#include <QObject>
#include <QPointer>
#include <QTimer>

#include <functional>
#include <memory>

namespace clyde {

/// A worker thread that owns a Session and runs jobs on it, one at a time and in order. Its users never wait for it.
/// The thread starts with the first job.
class Engine : public QObject {
    Q_OBJECT

public:
    explicit Engine(QObject* parent = nullptr);
    /// Stops the running job and ends every helper process. No job completes after this.
    ~Engine() override;

    /// Runs `work(session)` on the worker thread. Then `done(std::optional(result))` is called exactly once, from this
    /// object's event loop, and with nothing if the job was cancelled. The end of `receiver` cancels it unheard.
    template <typename Work, typename Done>
    Job submit(const JobInfo& info, Work work, QObject* receiver, Done done)
    {
        return submitLazily(
            info, [work = std::move(work)]() mutable { return std::move(work); }, receiver, std::move(done));
    }

    /// As submit(), for work that `makeWork()` gives on this thread when its turn comes, after the completion of the
    /// job before it. So it can start from the newest text.
    template <typename MakeWork, typename Done>
    Job submitLazily(const JobInfo& info, MakeWork makeWork, QObject* receiver, Done done)
    {
        using Answer = std::optional<std::invoke_result_t<std::invoke_result_t<MakeWork&>, Session&>>;
        const auto answer = std::make_shared<Answer>();
        return enqueue(
            info, receiver,
            [makeWork = std::move(makeWork), answer]() mutable -> Task {
                return [work = makeWork(), answer](Session& session) { answer->emplace(work(session)); };
            },
            [done = std::move(done), answer](bool isCancelled) { done(isCancelled ? Answer() : std::move(*answer)); });
    }

    /// A function by which a job's work passes news to `take` on this thread, unless the job is cancelled by then.
    template <typename Take>
    auto relay(Take take)
    {
        return [this, take](const auto&... news) {
            QMetaObject::invokeMethod(this, [this, take, news...] {
                if (m_current.isPending())
                    take(news...);
            });
        };
    }

    /// The pending ones, in order.
    std::vector<Job> jobs() const;
    /// Stops those that are shown.
    void stop();
    /// Also while a cancelled job is winding down.
    bool isBusy() const { return m_current.m_state || !m_waiting.empty(); }

signals:
    /// jobs(), or the state of one of them.
    void changed();
    /// Of the running job. `fraction` is negative where the amount of work is unknown.
    void progressed(const QString& activity, double fraction);

private:
    friend class Job;
    class Worker;
    using Task = std::function<void(Session&)>;

    Job enqueue(JobInfo info, QObject* receiver, std::function<Task()> makeTask, std::function<void(bool)> complete);
    void startNext();
    void finishCurrent();
    void interrupt(const Job& job, bool cancels);

    Job m_current; ///< until its completion has returned
    std::vector<Job> m_waiting;
    QTimer m_slowness;
    std::unique_ptr<Worker> m_worker;
};

} // namespace clyde
