#include "workspace/job_scheduler.h"

namespace clyde {
namespace {

using namespace std::chrono_literals;
using Kind = ExperimentJob::Kind;

// Cancelling a job kills the runner and all that it has built and uploaded, so a short one is left to finish.
constexpr auto patienceOfCommand = 200ms;
constexpr auto patienceOtherwise = 2000ms;

JobInfo infoOf(Kind kind)
{
    return {kind == Kind::Prepare ? JobInfo::Role::Background : JobInfo::Role::Command,
            kind == Kind::Check ? QObject::tr("Checking")
            : kind == Kind::Run ? QObject::tr("Running")
                                : QObject::tr("Building")};
}

ReportPointer partialReport(const std::shared_ptr<const Plan>& plan, const EarlyResult& early)
{
    Report partial{.plan = plan, .run = RunResult{.buffers = std::vector<BufferResult>(plan->buffers.size())}};
    partial.run->buffers.at(early.buffer) = early.result;
    return std::make_shared<const Report>(std::move(partial));
}

} // namespace

JobScheduler::JobScheduler(Engine& engine, Client client) : m_engine(engine), m_client(std::move(client))
{
    m_patience.setSingleShot(true);
    connect(&m_patience, &QTimer::timeout, this, [this] {
        if (m_next.handle.isWaiting())
            m_started.handle.cancel();
    });
}

void JobScheduler::submit(const ExperimentJob& job, Revision present)
{
    // The waiting job takes its input when it starts, so it stands in for a lesser one.
    const auto rank = [](const ExperimentJob& one) { return std::pair(one.kind, one.isCommand || one.stopAfter); };
    if (!m_next.handle.isWaiting() || job.isCommand || rank(job) >= rank(m_next.job))
        enqueue(job);
    m_patience.stop();
    if (m_started.handle.isRunning() && m_next.handle.isWaiting())
        limitWait(present);
}

void JobScheduler::enqueue(const ExperimentJob& job)
{
    const auto makeWork = [this, job] {
        JobInput input = m_client.inputOf(job);
        m_started = {job, m_engine.jobs().front()};
        m_startedFrom = input.revision;
        m_patience.stop();
        input.request.editing->showEarly =
            m_engine.relay([this, job](const std::shared_ptr<const Plan>& plan, const EarlyResult& early) {
                m_client.answeredInPart(job, partialReport(plan, early));
            });
        return [job, input = std::move(input)](Session& session) { return performJob(session, job, input); };
    };
    const auto done = [this](const std::optional<JobAnswerPointer>& answer) {
        if (answer)
            m_client.answered(*answer);
    };
    const Job handle = m_engine.submitLazily(infoOf(job.kind), makeWork, this, done);
    std::exchange(m_next, {job, handle}).handle.cancelIfWaiting();
}

void JobScheduler::limitWait(Revision present)
{
    const ExperimentJob& started = m_started.job;
    const ExperimentJob& next = m_next.job;
    const bool isOvertaken = started.experiment != next.experiment || m_startedFrom.all != present.all;
    const bool displacesCheck = started.kind == Kind::Check && next.isCommand &&
                                (next.kind != started.kind || next.checkSize != started.checkSize);
    if (!isOvertaken && !displacesCheck) {
        if (started.kind == next.kind && started.stopAfter == next.stopAfter && started.isCommand >= next.isCommand)
            cancelWaiting();
        return;
    }
    if (next.kind == Kind::Prepare && started.kind != Kind::Prepare)
        return;
    const bool buildsTheSame =
        started.kind < Kind::Run && started.experiment == next.experiment && m_startedFrom.sources == present.sources;
    const auto patience = next.isCommand && !buildsTheSame ? patienceOfCommand : patienceOtherwise;
    m_patience.start(std::max(0ms, patience - m_started.handle.age()));
}

void JobScheduler::cancel(const std::string& experiment)
{
    for (const Entry* entry : {&m_next, &m_started})
        if (entry->job.experiment == experiment)
            entry->handle.cancel();
}

bool JobScheduler::isPending(Kind kind) const
{
    return std::ranges::any_of(std::array{&m_started, &m_next}, [kind](const Entry* entry) {
        return entry->handle.isPending() && entry->job.kind == kind;
    });
}

} // namespace clyde
