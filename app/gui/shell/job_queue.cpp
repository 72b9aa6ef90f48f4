#include "gui/shell/job_queue.h"

#include "engine/engine.h"

namespace clyde {
namespace {

using namespace std::chrono_literals;

constexpr auto engineJobKind = "experiment";

// Abandoning a job kills the runner and all that it has built and uploaded, so a short one is left to finish.
constexpr auto patienceOfCommand = 200ms;
constexpr auto patienceOtherwise = 2000ms;

} // namespace

JobQueue::JobQueue(Engine& engine, InputSource inputOf, QObject* parent)
    : QObject(parent), m_engine(engine), m_inputOf(std::move(inputOf))
{
    m_patience.setSingleShot(true);
    connect(&m_patience, &QTimer::timeout, this, &JobQueue::abandon);
    m_quickness.setSingleShot(true);
    connect(&m_quickness, &QTimer::timeout, this, [this] {
        if (isPreparingSlowly())
            emit visibleJobChanged();
    });
}

void JobQueue::submit(const Job& job)
{
    // The waiting job takes its input when it starts, so it stands in for a lesser one.
    const auto rank = [](const Job& other) { return std::pair(other.kind, other.isCommand || other.stopAfter); };
    if (!m_waiting || job.isCommand || rank(job) >= rank(*m_waiting))
        m_waiting = job;
    m_patience.stop();
    resume();
}

void JobQueue::resume()
{
    if (const auto input = m_waiting ? m_inputOf(*m_waiting) : std::nullopt) {
        if (!m_started)
            start(*std::exchange(m_waiting, std::nullopt), *input);
        else
            limitWait(*m_waiting, *input);
    }
    emit visibleJobChanged();
}

void JobQueue::limitWait(const Job& next, const JobInput& input)
{
    const Job& present = m_started->job;
    const bool isOutdated = present.experiment != next.experiment || m_started->revision != input.revision;
    const bool displacesCheck = present.kind == Job::Kind::Check && next.isCommand &&
                                (next.kind != present.kind || next.checkSize != present.checkSize);
    if (!isOutdated && !displacesCheck) {
        if (present.kind == next.kind && present.stopAfter == next.stopAfter && present.isCommand >= next.isCommand)
            m_waiting.reset();
        return;
    }
    if (next.kind == Job::Kind::Prepare && present.kind != Job::Kind::Prepare)
        return;
    const bool buildsTheSame = present.kind < Job::Kind::Run && present.experiment == next.experiment &&
                               m_started->sourceRevision == input.sourceRevision;
    const auto patience = next.isCommand && !buildsTheSame ? patienceOfCommand : patienceOtherwise;
    m_patience.start(std::max(0ms, patience - std::chrono::milliseconds(m_started->age.elapsed())));
}

void JobQueue::passOnEarly(std::uint64_t number, const std::shared_ptr<const Plan>& plan, const EarlyResult& early)
{
    if (number != m_startCount || !m_started)
        return;
    Report partial{.plan = plan, .run = RunResult{.buffers = std::vector<BufferResult>(plan->buffers.size())}};
    partial.run->buffers.at(early.buffer) = early.result;
    emit answeredInPart(m_started->job, std::make_shared<const Report>(std::move(partial)));
}

void JobQueue::start(const Job& job, JobInput input)
{
    m_patience.stop();
    m_started = Started{job, input.revision, input.sourceRevision};
    m_started->age.start();
    m_quickness.start(longestQuickWork);
    const std::uint64_t number = ++m_startCount;
    // The engine outlives its jobs; this object may not.
    input.request.showEarly = [engine = &m_engine, queue = QPointer(this), number](const auto& plan,
                                                                                   const auto& early) {
        QMetaObject::invokeMethod(engine, [=] {
            if (queue)
                queue->passOnEarly(number, plan, early);
        });
    };
    const auto work = [job, input](Session& session) { return performJob(session, job, input); };
    m_engine.submit(engineJobKind, work, this, [this, number](const JobAnswerPointer& answer) {
        if (number != m_startCount)
            return;
        m_started.reset();
        m_patience.stop();
        emit answered(answer);
        resume();
    });
}

void JobQueue::abandon()
{
    m_engine.cancel(engineJobKind);
    m_started.reset();
    m_patience.stop();
    resume();
}

void JobQueue::stop()
{
    m_waiting.reset();
    if (m_started && (m_started->job.kind != Job::Kind::Prepare || isPreparingSlowly())) {
        m_engine.stop();
        m_started.reset();
        m_patience.stop();
        emit visibleJobChanged();
    } else {
        abandon();
    }
}

void JobQueue::forget(const std::string& experiment)
{
    if (m_waiting && m_waiting->experiment == experiment)
        m_waiting.reset();
    if (m_started && m_started->job.experiment == experiment)
        abandon();
    else
        emit visibleJobChanged();
}

bool JobQueue::isPreparingSlowly() const
{
    return m_started && m_started->job.kind == Job::Kind::Prepare && !m_quickness.isActive();
}

std::optional<Job> JobQueue::visibleJob() const
{
    if (m_started && m_started->job.kind != Job::Kind::Prepare)
        return m_started->job;
    return m_waiting && m_waiting->kind != Job::Kind::Prepare ? m_waiting : std::nullopt;
}

} // namespace clyde
