#include "gui/bench/history_keeper.h"

#include "gui/window/workbench_context.h"
#include "plan/launches.h"

namespace clyde {
namespace {

std::vector<HistoryRow> rowsOf(const History& history)
{
    std::vector<HistoryRow> rows;
    for (HistoryEntry& entry : history.entries()) {
        std::string diff = rows.empty() ? "" : diffFiles(rows.back().entry.files, entry.files);
        rows.push_back({std::move(entry), std::move(diff)});
    }
    std::ranges::reverse(rows);
    return rows;
}

} // namespace

HistoryKeeper::HistoryKeeper(WorkbenchContext& context) : QObject(&context), m_context(context)
{
    m_worker.setMaxThreadCount(1);
    // Live and the scrubber would bury the runs that were asked for.
    connect(&context, &WorkbenchContext::answered, this, [this](const JobAnswerPointer& answer) {
        const Report& report = *answer->report;
        if (answer->job.kind == Job::Kind::Run && answer->job.isCommand && report.run &&
            report.run->launchesDone == launchCount(report.plan->sequence))
            add(answer->job.experiment, {historyEntryOf(report, answer->input.request)});
    });
    connect(&context, &WorkbenchContext::activeChanged, this, [this] {
        m_rows.clear();
        emit changed();
        reload();
    });
}

void HistoryKeeper::add(const std::string& experiment, std::vector<HistoryEntry> entries)
{
    change(experiment, [entries = std::move(entries)](const History& history) -> Result<> {
        for (const HistoryEntry& entry : entries)
            CLYDE_TRY(history.add(entry));
        return {};
    });
}

void HistoryKeeper::pin(std::uint64_t number)
{
    change(m_context.experimentPath(), [number](const History& history) { return history.pin(number); });
}

void HistoryKeeper::follow()
{
    m_isFollowed = true;
    reload();
}

void HistoryKeeper::change(const std::string& experiment, const std::function<Result<>(const History&)>& work)
{
    m_worker.start([this, experiment, work] {
        if (const Result<> done = work(History(experiment)); !done)
            emit failed(QString::fromStdString(done.error().message));
    });
    reload();
}

void HistoryKeeper::reload()
{
    if (!m_isFollowed)
        return;
    m_worker.start([this, experiment = m_context.experimentPath()] {
        QMetaObject::invokeMethod(this, [this, experiment, rows = rowsOf(History(experiment))]() mutable {
            if (experiment != m_context.experimentPath())
                return;
            m_rows = std::move(rows);
            emit changed();
        });
    });
}

} // namespace clyde
