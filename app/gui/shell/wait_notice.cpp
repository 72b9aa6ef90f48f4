#include "gui/shell/wait_notice.h"

#include "engine/engine.h"
#include "gui/editor/notice_bar.h"

namespace clyde {
namespace {

/// A shorter wait goes untold.
constexpr std::chrono::milliseconds delayOfWaitNotice{500};

/// The command that runs, and the first of another kind that waits for it.
std::optional<std::pair<Job, Job>> findWait(const Engine& engine)
{
    const std::vector<Job> jobs = engine.jobs();
    const auto isCommand = [](const Job& job) { return job.info().role == JobInfo::Role::Command; };
    for (const Job& job : jobs)
        if (const Job& first = jobs.front();
            first.isRunning() && isCommand(first) && isCommand(job) && job.info().activity != first.info().activity)
            return std::pair(first, job);
    return std::nullopt;
}

} // namespace

void tellOfWaits(Engine& engine, NoticeBar& bar)
{
    auto* delay = new QTimer(&bar);
    delay->setSingleShot(true);
    QObject::connect(&engine, &Engine::changed, &bar, [&engine, &bar, delay] {
        if (!findWait(engine))
            bar.hide();
        delay->start(delayOfWaitNotice);
    });
    QObject::connect(delay, &QTimer::timeout, &engine, [&engine, &bar] {
        const std::optional<std::pair<Job, Job>> wait = findWait(engine);
        if (!wait)
            return;
        const QString& running = wait->first.info().activity;
        bar.tell(Severity::Note,
                 QObject::tr("%1 will start when %2 ends.").arg(wait->second.info().activity, running.toLower()),
                 {{QObject::tr("Stop %1").arg(running), [job = wait->first] { job.stop(); }}});
    });
}

} // namespace clyde
