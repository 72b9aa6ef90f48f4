#include "gui/models/background_job.h"

#include "system/parallel.h"
#include "system/process.h"

#include <QFutureWatcher>
#include <QPromise>
#include <QThreadPool>

#include <utility>

namespace clyde {
namespace {

/// Jobs share out their own work among the cores, so a quick one should never queue behind a long one.
QThreadPool& jobPool(BackgroundJob::Length length)
{
    static QThreadPool shortJobs;
    static QThreadPool longJobs;
    QThreadPool& pool = length == BackgroundJob::Length::Short ? shortJobs : longJobs;
    pool.setMaxThreadCount(16);
    return pool;
}

/// On Linux this holds for the calling thread and those that it starts. It cannot be undone, hence the two pools.
void giveWay(BackgroundJob::Length length)
{
    if (length == BackgroundJob::Length::Long)
        leaveOneCore();
    lowerThreadPriority(length == BackgroundJob::Length::Short ? 5 : 10);
}

} // namespace

void BackgroundJob::start(Work work)
{
    m_waiting = std::move(work);
    runWaiting();
}

void BackgroundJob::cancel()
{
    m_waiting = nullptr;
    std::exchange(m_stop, std::stop_source()).request_stop();
}

void BackgroundJob::runWaiting()
{
    if (m_running || !m_waiting)
        return;
    m_running = true;
    const std::stop_token stop = m_stop.get_token();
    auto* watcher = new QFutureWatcher<Finish>(this);
    connect(watcher, &QFutureWatcherBase::finished, this, [this, watcher, stop] {
        watcher->deleteLater();
        m_running = false;
        if (!stop.stop_requested())
            watcher->result()();
        runWaiting();
    });
    const auto promise = std::make_shared<QPromise<Finish>>();
    promise->start();
    watcher->setFuture(promise->future());
    jobPool(m_length).start([promise, work = std::exchange(m_waiting, nullptr), stop, length = m_length] {
        giveWay(length);
        promise->addResult(work(stop));
        promise->finish();
    });
}

void releaseInBackground(std::shared_ptr<const void> data)
{
    auto box = std::make_shared<std::shared_ptr<const void>>(std::move(data));
    jobPool(BackgroundJob::Length::Short).start([box] { box->reset(); });
}

} // namespace clyde
