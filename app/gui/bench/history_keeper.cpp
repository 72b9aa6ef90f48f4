#include "gui/bench/history_keeper.h"

#include "gui/shell/workbench_context.h"
#include "plan/launches.h"

namespace clyde {
namespace {

/// Nothing for a run that was stopped, or that never came to a launch. One that broke off has no time.
std::optional<HistoryEntry> entryOfRun(const Report& report, const Request& request)
{
    const bool isWhole = report.run && report.run->launchesDone == launchCount(report.plan->sequence);
    const bool brokeOff = report.status == Status::Crashed || report.status == Status::FaultsFound ||
                          report.status == Status::DriverError;
    if (!isWhole && !(brokeOff && report.plan && report.device))
        return std::nullopt;
    HistoryEntry entry = historyEntryOf(report, request);
    if (!isWhole)
        entry.time = {};
    return entry;
}

} // namespace

HistoryKeeper::HistoryKeeper(WorkbenchContext& context) : QObject(&context), m_context(context)
{
    m_worker.setMaxThreadCount(1);
    // Live and the scrubber would bury the runs that were asked for.
    connect(&context, &WorkbenchContext::answered, this, [this](const JobAnswerPointer& answer) {
        if (answer->job.kind == ExperimentJob::Kind::Run && answer->job.isCommand)
            if (std::optional<HistoryEntry> entry = entryOfRun(*answer->report, answer->input.request))
                add(answer->job.experiment, {std::move(*entry)});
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

/// Holds the text of two entries at a time.
std::vector<HistoryRow> HistoryKeeper::readRows(const std::string& experiment)
{
    const History history(experiment);
    const auto known = std::exchange(m_changes, {});
    std::vector<HistoryRow> rows;
    std::vector<SourceFile> before;
    for (const std::uint64_t number : history.numbers()) {
        Result<HistoryEntry> entry = history.find(number);
        if (!entry)
            continue;
        const std::tuple key(experiment, number, entry->when);
        m_changes[key] = known.contains(key) ? known.at(key) : summariseDiff(diffFiles(before, entry->files));
        before = std::exchange(entry->files, {});
        rows.push_back({std::move(*entry), m_changes[key]});
    }
    std::ranges::reverse(rows);
    return rows;
}

void HistoryKeeper::reload()
{
    if (!m_isFollowed)
        return;
    m_worker.start([this, experiment = m_context.experimentPath()] {
        QMetaObject::invokeMethod(this, [this, experiment, rows = readRows(experiment)]() mutable {
            if (experiment != m_context.experimentPath())
                return;
            m_rows = std::move(rows);
            emit changed();
        });
    });
}

} // namespace clyde
