#include "tune/journal.h"

#include "base/hash.h"
#include "base/units.h"
#include "tune/record_json.h"

#include <QDir>
#include <QStandardPaths>

namespace clyde {
namespace {

constexpr qint64 leastMsBetweenSaves = 1000;

std::string cachedResultsPath(const TuneRecord& record)
{
    const QString folder = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/clyde/tuning";
    QDir().mkpath(folder);
    const Shard shard = record.shard.value_or(Shard());
    const std::string name =
        hashHex(fmt::format("{} {} {} {}/{}", record.key, record.device, record.driver, shard.number, shard.count));
    return resolvePath(folder.toStdString(), name + ".json");
}

std::string describeTimeLeft(double seconds)
{
    return seconds < 90     ? fmt::format("{:.0f} s", std::ceil(seconds))
           : seconds < 5400 ? fmt::format("{:.0f} min", seconds / 60)
                            : fmt::format("{:.1f} h", seconds / 3600);
}

/// Does `work` if it is due, and next when it would take a twentieth of the time at most.
void doNowAndThen(QDeadlineTimer& due, qint64 leastPauseMs, const std::function<void()>& work)
{
    if (!due.hasExpired())
        return;
    QElapsedTimer cost;
    cost.start();
    work();
    due.setRemainingTime(std::max(leastPauseMs, cost.elapsed() * 20));
}

} // namespace

TuneJournal::TuneJournal(TuneRecord& record, const TuneOptions& options, Progressed progressed)
    : m_record(record), m_options(options), m_progressed(std::move(progressed)),
      m_path(options.resultsFile.empty() ? cachedResultsPath(record) : options.resultsFile)
{
}

Result<> TuneJournal::open()
{
    const bool exists = QFile::exists(QString::fromStdString(m_path));
    if (m_options.resumes && exists)
        CLYDE_TRY(resume());
    m_trialsAtStart = m_record.trials.size();
    m_age.start();
    m_nextSave.setRemainingTime(leastMsBetweenSaves);
    if (m_options.resultsFile.empty())
        return {};
    if (!exists)
        return save();
    // An earlier file stays as it is until there are new results.
    CLYDE_TRY(refuseOtherShard(m_path, m_record));
    return writeFile(m_path, CLYDE_TRY(readFile(m_path, UINT64_MAX)));
}

/// Two shards that start at once may both have found the file missing.
Result<> TuneJournal::save() const
{
    if (!m_options.resultsFile.empty())
        CLYDE_TRY(refuseOtherShard(m_path, m_record));
    return writeResults(m_path, m_record);
}

Result<> TuneJournal::resume()
{
    Result<TuneRecord> read = readResults(m_path, m_record);
    if (!read && m_options.resultsFile.empty())
        return {}; // the cache is damaged, so the search starts afresh
    TuneRecord earlier = CLYDE_TRY(std::move(read));
    if (earlier.device != m_record.device || earlier.driver != m_record.driver)
        return fail("cannot resume '{}' on {} ({}): it was timed on {} ({})", m_path, m_record.device, m_record.driver,
                    earlier.device, earlier.driver);
    if (earlier.shard != m_record.shard)
        return fail("cannot resume '{}': it holds another shard's results", m_path);
    m_record.trials = std::move(earlier.trials);
    return {};
}

void TuneJournal::noteProgress(std::size_t pending)
{
    const std::size_t done = m_record.trials.size() + pending;
    std::string activity =
        fmt::format("Tuning: {} of {} tried", formatCount(m_record.trials.size()), formatCount(m_record.total));
    if (pending > 0)
        activity += fmt::format(", {} more built", formatCount(pending));
    if (done > m_trialsAtStart && done < m_record.total) {
        const double secondsForEach = double(m_age.elapsed()) / 1000 / double(done - m_trialsAtStart);
        activity += fmt::format(", about {} left", describeTimeLeft(secondsForEach * double(m_record.total - done)));
    }
    m_progressed(activity, std::min(double(done) / std::max(double(m_record.total), 1.0), 1.0));
    if (m_options.updated)
        doNowAndThen(m_nextUpdate, 200, [this] { m_options.updated(std::make_shared<TuneRecord>(m_record)); });
    // If this fails and still does at the end, close() says so.
    if (m_record.trials.size() > m_trialsAtStart)
        doNowAndThen(m_nextSave, leastMsBetweenSaves, [this] { (void)save(); });
}

Result<> TuneJournal::close()
{
    if (m_record.trials.empty() && !m_record.isComplete)
        return {};
    if (!m_options.resultsFile.empty() || !m_record.isComplete)
        return save();
    QFile::remove(QString::fromStdString(m_path));
    return {};
}

} // namespace clyde
