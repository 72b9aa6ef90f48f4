#pragma once

#include "engine/session.h"

#include <QObject>
#include <QPointer>

#include <functional>
#include <memory>

namespace clyde {

/// A worker thread that owns a Session and runs jobs on it, one at a time. Its users never wait for it.
class Engine : public QObject {
    Q_OBJECT

public:
    explicit Engine(QObject* parent = nullptr);
    /// Stops the running job and ends every helper process.
    ~Engine() override;

    /// Runs `job(session)` on the worker thread, then `done(result)` on this object's thread.
    /// A newer job replaces a waiting one of its `kind`, and answers come in order. One is dropped if its kind
    /// was cancelled, or if `receiver` is gone.
    template <typename Job, typename Done>
    void submit(const QString& kind, Job job, QObject* receiver, Done done)
    {
        enqueue(kind, [job, done, receiver = QPointer(receiver)](Session& session) -> Delivery {
            return [done, receiver, result = std::make_shared<decltype(job(session))>(job(session))] {
                if (receiver)
                    done(std::move(*result));
            };
        });
    }

    /// Drops waiting jobs, and kills the helper process that the running one waits for. That job still answers.
    void stop();
    /// As stop(), for one kind, and with no answer.
    void cancel(const QString& kind);
    bool isBusy() const;

signals:
    void busyChanged(bool busy);
    /// `fraction` is negative where the amount of work is unknown.
    void progressed(const QString& activity, double fraction);

private:
    using Delivery = std::function<void()>;
    void enqueue(const QString& kind, std::function<Delivery(Session&)> job);

    class Worker;
    std::unique_ptr<Worker> m_worker;
};

} // namespace clyde
