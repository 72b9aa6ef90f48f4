#include "gui/models/data_fetcher.h"

#include <numeric>

namespace clyde {
namespace {

Result<> fetchAll(const std::vector<Bytes>& parts, std::uint64_t total, const FetchWatcher& goesOn)
{
    std::uint64_t done = 0;
    for (const Bytes& part : parts) {
        CLYDE_TRY(part.fetch(
            [&](double share) { return goesOn((double(done) + share * double(part.size())) / double(total)); }));
        done += part.size();
    }
    return {};
}

} // namespace

DataFetcher::DataFetcher()
{
    m_progress.setInterval(200);
    connect(&m_progress, &QTimer::timeout, this, [this] { emit progressed(*m_fraction); });
}

bool DataFetcher::require(std::vector<Bytes> parts)
{
    const auto isAmong = [](const std::vector<Bytes>& list, const Bytes& part) {
        return std::ranges::any_of(
            list, [&part](const Bytes& other) { return other.data() == part.data() && other.size() == part.size(); });
    };
    std::vector<Bytes> missing;
    for (Bytes& part : parts)
        if (!part.isHere() && !isAmong(missing, part))
            missing.push_back(std::move(part));
    if (!missing.empty() && std::ranges::all_of(missing, [&](const Bytes& part) { return isAmong(m_parts, part); }))
        return false;
    if (missing.empty())
        return true;
    cancel();

    m_parts = std::move(missing);
    m_fraction = std::make_shared<std::atomic<double>>(0);
    m_progress.start();
    m_job.start([this, parts = m_parts, total = size(), fraction = m_fraction](const std::stop_token& stop) {
        const Result<> fetched = fetchAll(parts, total, [&](double done) {
            *fraction = done;
            return !stop.stop_requested();
        });
        return [this, fetched] {
            m_progress.stop();
            if (fetched)
                m_parts.clear();
            else
                m_failure = fetched.error();
            emit finished();
        };
    });
    return false;
}

void DataFetcher::cancel()
{
    m_job.cancel();
    m_progress.stop();
    m_parts.clear();
    m_failure.reset();
}

std::uint64_t DataFetcher::size() const
{
    return std::transform_reduce(m_parts.begin(), m_parts.end(), std::uint64_t(0), std::plus(),
                                 std::mem_fn(&Bytes::size));
}

} // namespace clyde
