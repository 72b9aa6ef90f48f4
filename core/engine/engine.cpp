#include "engine/engine.h"

#include <QElapsedTimer>
#include <QThread>

#include <condition_variable>
#include <mutex>

namespace clyde {
namespace {

constexpr std::chrono::milliseconds longestQuickWork{1000};

} // namespace

struct Job::State {
    enum class Phase { Waiting, Running, Stopping, Cancelled, Complete };

    JobInfo info;
    QPointer<Engine> engine;
    QPointer<QObject> receiver;
    std::function<Engine::Task()> makeTask;
    std::function<void(bool)> done;
    QMetaObject::Connection receiverWatch;
    Phase phase = Phase::Waiting;
    bool isSlow = false;
    QElapsedTimer age;

    void complete()
    {
        const bool isCancelled = std::exchange(phase, Phase::Complete) == Phase::Cancelled;
        QObject::disconnect(receiverWatch);
        makeTask = nullptr;
        if (const auto call = std::exchange(done, nullptr); receiver)
            call(isCancelled);
    }
};

bool Job::isPending() const
{
    return m_state && m_state->engine && m_state->phase < State::Phase::Cancelled;
}

bool Job::isWaiting() const
{
    return isPending() && m_state->phase == State::Phase::Waiting;
}

bool Job::isRunning() const
{
    return isPending() && m_state->phase == State::Phase::Running;
}

bool Job::isShown() const
{
    return isPending() &&
           (info().role == JobInfo::Role::Command || (info().role == JobInfo::Role::Background && m_state->isSlow));
}

std::chrono::milliseconds Job::age() const
{
    return std::chrono::milliseconds(m_state->age.isValid() ? m_state->age.elapsed() : 0);
}

const JobInfo& Job::info() const
{
    return m_state->info;
}

void Job::stop() const
{
    if (isPending())
        m_state->engine->interrupt(Job(*this), isWaiting());
}

void Job::cancel() const
{
    if (isPending())
        m_state->engine->interrupt(Job(*this), true);
}

void Job::cancelIfWaiting() const
{
    if (isWaiting())
        cancel();
}

/// Takes one task at a time. The queue is on the engine's thread.
class Engine::Worker : public QThread {
public:
    explicit Worker(Engine& engine) : m_engine(engine)
    {
        control().isInteractive = true;
        control().progressed = [&engine](const std::string& activity, double fraction) {
            emit engine.progressed(QString::fromStdString(activity), fraction);
        };
        start();
    }

    ~Worker() override
    {
        control().stopRequested = true;
        give(nullptr);
        wait();
        const std::scoped_lock ended(m_mutex); // ThreadSanitizer cannot see the order that wait() gives
    }

    JobControl& control() { return m_session->control(); }

    /// An empty task ends the thread.
    void give(Task task)
    {
        const std::scoped_lock lock(m_mutex);
        m_task = std::move(task);
        m_given.notify_one();
    }

private:
    void run() override
    {
        // Long enough that a spare's start-up does not compete with a burst of runs.
        constexpr std::chrono::milliseconds idleBeforeSpare{300};
        const auto hasTask = [this] { return m_task.has_value(); };
        for (;;) {
            std::unique_lock lock(m_mutex);
            if (!m_given.wait_for(lock, idleBeforeSpare, hasTask)) {
                lock.unlock();
                m_session->prepareSpare();
                lock.lock();
                m_given.wait(lock, hasTask);
            }
            Task task = *std::exchange(m_task, std::nullopt);
            if (!task)
                return m_session.reset(); // its processes belong to this thread
            lock.unlock();
            std::exchange(task, nullptr)(*m_session);
            QMetaObject::invokeMethod(&m_engine, &Engine::finishCurrent);
        }
    }

    Engine& m_engine;
    std::unique_ptr<Session> m_session = std::make_unique<Session>();
    std::mutex m_mutex;
    std::condition_variable m_given;
    std::optional<Task> m_task;
};

Engine::Engine(QObject* parent) : QObject(parent)
{
    m_slowness.setSingleShot(true);
    connect(&m_slowness, &QTimer::timeout, this, [this] {
        m_current.m_state->isSlow = true;
        emit changed();
    });
}

Engine::~Engine() = default;

std::vector<Job> Engine::jobs() const
{
    std::vector<Job> all = m_waiting;
    if (m_current.isPending())
        all.insert(all.begin(), m_current);
    return all;
}

void Engine::stop()
{
    for (const Job& job : jobs())
        if (job.isShown())
            job.stop();
}

Job Engine::enqueue(JobInfo info, QObject* receiver, std::function<Task()> makeTask, std::function<void(bool)> complete)
{
    Job job;
    job.m_state = std::make_shared<Job::State>(
        Job::State{std::move(info), this, receiver, std::move(makeTask), std::move(complete)});
    job.m_state->receiverWatch = connect(receiver, &QObject::destroyed, this, [job] { job.cancel(); });
    m_waiting.push_back(job);
    startNext();
    return job;
}

void Engine::startNext()
{
    if (!m_current.m_state && !m_waiting.empty()) {
        m_current = m_waiting.front();
        m_waiting.erase(m_waiting.begin());
        m_current.m_state->phase = Job::State::Phase::Running;
        m_current.m_state->age.start();
        m_slowness.start(longestQuickWork);
        if (!m_worker)
            m_worker = std::make_unique<Worker>(*this);
        m_worker->give(m_current.m_state->makeTask());
    }
    emit changed();
}

void Engine::finishCurrent()
{
    m_slowness.stop();
    m_worker->control().stopRequested = false;
    m_current.m_state->complete();
    m_current = {};
    startNext();
}

void Engine::interrupt(const Job& job, bool cancels)
{
    if (std::erase_if(m_waiting, [&job](const Job& other) { return other.m_state == job.m_state; }) > 0)
        QMetaObject::invokeMethod(
            this, [job] { job.m_state->complete(); }, Qt::QueuedConnection);
    else
        m_worker->control().stopRequested = true;
    job.m_state->phase = cancels ? Job::State::Phase::Cancelled : Job::State::Phase::Stopping;
    emit changed();
}

} // namespace clyde
