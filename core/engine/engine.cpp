#include "engine/engine.h"

#include <QThread>

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>

namespace clyde {

class Engine::Worker : public QThread {
public:
    struct Job {
        QString kind;
        std::uint64_t revision = 0;
        std::function<Delivery(Session&)> run;
    };

    explicit Worker(Engine& engine) : m_engine(engine) {}

    void add(const QString& kind, std::function<Delivery(Session&)> run)
    {
        const std::scoped_lock lock(m_mutex);
        std::erase_if(m_waiting, [&kind](const Job& job) { return job.kind == kind; });
        m_waiting.push_back({kind, ++m_revision, std::move(run)});
        m_wake.notify_one();
    }

    /// Ends the jobs of `kind`, or all of them.
    void interrupt(const std::optional<QString>& kind)
    {
        const std::scoped_lock lock(m_mutex);
        std::erase_if(m_waiting, [&kind](const Job& job) { return !kind || job.kind == kind; });
        if (m_runningKind && (!kind || kind == m_runningKind))
            m_control->stopRequested = true;
    }

    void dropAnswers(const QString& kind) { m_staleUpTo[kind] = m_revision; }

    void finish()
    {
        interrupt({});
        {
            const std::scoped_lock lock(m_mutex);
            m_finishing = true;
            m_wake.notify_one();
        }
        wait();
    }

    bool isBusy() const { return m_wasBusy; }

    void announceBusy()
    {
        std::unique_lock lock(m_mutex);
        const bool busy = !m_waiting.empty() || m_unanswered > 0;
        lock.unlock();
        if (std::exchange(m_wasBusy, busy) != busy)
            emit m_engine.busyChanged(busy);
    }

private:
    void run() override
    {
        Session session;
        m_control = &session.control();
        m_control->isInteractive = true;
        m_control->progressed = [this](const std::string& activity, double fraction) {
            emit m_engine.progressed(QString::fromStdString(activity), fraction);
        };
        while (std::optional<Job> job = takeJob(session)) {
            const Delivery delivery = job->run(session);
            QMetaObject::invokeMethod(&m_engine, [this, delivery, kind = job->kind, revision = job->revision] {
                deliver(kind, revision, delivery);
            });
        }
    }

    std::optional<Job> takeJob(Session& session)
    {
        // Long enough that a spare's start-up does not compete with a burst of runs.
        constexpr std::chrono::milliseconds idleBeforeSpare{300};
        const auto hasWork = [this] { return m_finishing || !m_waiting.empty(); };
        std::unique_lock lock(m_mutex);
        m_runningKind.reset();
        m_control->stopRequested = false;
        if (!m_wake.wait_for(lock, idleBeforeSpare, hasWork)) {
            lock.unlock();
            session.prepareSpare();
            lock.lock();
            m_wake.wait(lock, hasWork);
        }
        if (m_finishing)
            return std::nullopt;
        Job job = std::move(m_waiting.front());
        m_waiting.pop_front();
        m_runningKind = job.kind;
        ++m_unanswered;
        return job;
    }

    void deliver(const QString& kind, std::uint64_t revision, const Delivery& delivery)
    {
        {
            const std::scoped_lock lock(m_mutex);
            --m_unanswered;
        }
        const QPointer engine(&m_engine);
        if (revision > m_staleUpTo[kind])
            delivery();
        if (engine)
            announceBusy();
    }

    Engine& m_engine;

    // Only the engine's thread uses these.
    std::uint64_t m_revision = 0;
    std::map<QString, std::uint64_t> m_staleUpTo;
    bool m_wasBusy = false;

    std::mutex m_mutex;
    std::condition_variable m_wake;
    std::deque<Job> m_waiting;
    std::optional<QString> m_runningKind;
    int m_unanswered = 0;
    bool m_finishing = false;
    JobControl* m_control = nullptr; ///< set while there is a running kind
};

Engine::Engine(QObject* parent) : QObject(parent), m_worker(std::make_unique<Worker>(*this))
{
    m_worker->start();
}

Engine::~Engine()
{
    m_worker->finish();
}

void Engine::stop()
{
    m_worker->interrupt({});
    m_worker->announceBusy();
}

void Engine::cancel(const QString& kind)
{
    m_worker->dropAnswers(kind);
    m_worker->interrupt(kind);
    m_worker->announceBusy();
}

bool Engine::isBusy() const
{
    return m_worker->isBusy();
}

void Engine::enqueue(const QString& kind, std::function<Delivery(Session&)> job)
{
    m_worker->add(kind, std::move(job));
    m_worker->announceBusy();
}

} // namespace clyde
