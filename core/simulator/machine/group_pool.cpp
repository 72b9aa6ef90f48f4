#include "simulator/machine/group_pool.h"

#include <future>
#include <thread>

namespace clyde::sim {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr auto threadStartTime = 400us;
constexpr auto progressInterval = 100ms;
constexpr std::uint64_t itemsInChunk = 4096;
/// Each stack is two of the 65,530 mappings that Linux allows a process.
constexpr std::uint64_t mostStacks = 24'000;
/// Optimising takes about this many times as long as the quick compilation, and gains about half of the time.
constexpr int optimisingCost = 3;

std::uint64_t threadCountFor(const KernelLaunch& launch)
{
    static const std::uint64_t cores = [] {
        const char* chosen = std::getenv("CLYDE_SIMULATOR_THREADS");
        return std::max(chosen != nullptr ? std::strtoul(chosen, nullptr, 10) : std::thread::hardware_concurrency(),
                        1UL);
    }();
    const std::uint64_t stacks = launch.kernel.waits ? volumeOf(launch.range.local) : 1;
    return std::min({cores, launch.groupCount(), std::max<std::uint64_t>(mostStacks / stacks, 1)});
}

class GroupPool {
public:
    GroupPool(const KernelLaunch& launch, const GroupJob& job)
        : m_launch(launch), m_job(job), m_count(std::min(job.count.value_or(UINT64_MAX), launch.groupCount())),
          m_threads(job.isInOrder ? 1 : threadCountFor(launch)),
          m_chunk(std::max<std::uint64_t>(
              std::min(itemsInChunk / volumeOf(launch.range.local), m_count / (64 * m_threads)), 1))
    {
    }

    void run()
    {
        std::vector<std::future<void>> others;
        for (std::uint64_t thread = 1; thread < m_threads; ++thread)
            others.push_back(std::async(std::launch::async, [this] { work(); }));
        work();
        for (std::future<void>& other : others)
            other.get();
        m_launch.kernel.lastLaunchTime = (Clock::now() - m_start) * m_threads;
        m_launch.kernel.timeRun += Clock::now() - m_start;
    }

private:
    void work()
    {
        Worker worker(m_launch);
        const std::unique_ptr<GroupObserver> observer = m_job.makeObserver(worker);
        worker.setObserver(*observer);
        for (std::uint64_t first = 0; (first = m_next.fetch_add(m_chunk)) < m_count;) {
            const std::uint64_t end = std::min(first + m_chunk, m_count);
            for (std::uint64_t index = first; index < end; ++index) {
                if (m_job.isAbandoned != nullptr && *m_job.isAbandoned)
                    return;
                worker.runGroup(m_job.groupAt(index));
            }
            noteProgress(double(m_done += end - first) / double(m_count));
        }
    }

    void noteProgress(double part)
    {
        const Clock::time_point now = Clock::now();
        const Kernel& kernel = m_launch.kernel;
        // Later launches are taken to last as long as the earlier ones did.
        const auto timeLeft = (now - m_start) * (1 / part - 1) + kernel.timeRun;
        if (now - m_start + kernel.timeRun > kernel.compileTime / 4 &&
            timeLeft > 2 * optimisingCost * kernel.compileTime && !m_isOptimising.exchange(true))
            kernel.optimise();
        if (auto last = m_reportedAt.load();
            now - last > progressInterval && m_reportedAt.compare_exchange_strong(last, now))
            m_job.progressed(part);
    }

    const KernelLaunch& m_launch;
    const GroupJob& m_job;
    std::uint64_t m_count;
    std::uint64_t m_threads;
    std::uint64_t m_chunk;
    Clock::time_point m_start = Clock::now();
    std::atomic<Clock::time_point> m_reportedAt = m_start;
    std::atomic<std::uint64_t> m_next = 0;
    std::atomic<std::uint64_t> m_done = 0;
    std::atomic<bool> m_isOptimising = false;
};

} // namespace

bool gainsFromThreads(const KernelLaunch& launch, std::chrono::nanoseconds preparation)
{
    const Kernel& kernel = launch.kernel;
    return threadCountFor(launch) > 1 && !kernel.groupsMayCommunicate && !kernel.prints && !kernel.groupsOverlap &&
           (!kernel.lastLaunchTime || *kernel.lastLaunchTime > 2 * (threadStartTime + preparation));
}

void runGroups(const KernelLaunch& launch, const GroupJob& job)
{
    GroupPool(launch, job).run();
}

} // namespace clyde::sim
