#include "system/memory_limit.h"

#include "base/units.h"

#include <fcntl.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>

// The system's own limits count reserved addresses, of which GPU drivers take terabytes. Hence a thread that watches.

namespace clyde {
namespace {

constexpr std::chrono::milliseconds memoryWatchInterval{20};

std::uint64_t newestAllowance = UINT64_MAX;

/// Allocates nothing, since the allocator may be busy or damaged.
std::uint64_t touchedMemory()
{
    std::array<char, 1 << 14> status{};
    const int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    std::ignore = read(file, status.data(), status.size() - 1);
    close(file);
    std::uint64_t kibibytes = 0;
    for (const char* field : {"\nRssAnon:", "\nRssShmem:", "\nVmSwap:"})
        if (const char* line = std::strstr(status.data(), field))
            kibibytes += std::strtoull(line + std::strlen(field), nullptr, 10);
    return kibibytes << 10;
}

} // namespace

std::uint64_t physicalMemory()
{
    return std::uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

std::uint64_t installedMemory()
{
    struct sysinfo info {};
    sysinfo(&info);
    return (std::uint64_t(info.totalram) + info.totalswap) * info.mem_unit;
}

MemoryLimit::MemoryLimit(std::uint64_t allowance)
{
    newestAllowance = allowance;
    const std::uint64_t most = installedMemory() / 20 * 19;
    const std::uint64_t ceiling = std::min(touchedMemory() + std::min(allowance, most), most);
    const std::string complaint =
        fmt::format("\n{}{} of memory\n", complaintStart, formatBytes(ceiling == most ? most : allowance));
    m_watcher = std::thread([this, ceiling, complaint] { watch(ceiling, complaint); });
}

MemoryLimit::~MemoryLimit()
{
    {
        const std::scoped_lock lock(m_mutex);
        m_isLifted = true;
    }
    m_wake.notify_one();
    m_watcher.join();
}

void MemoryLimit::carryIntoChild()
{
    [[maybe_unused]] static const MemoryLimit* limit;
    limit = new MemoryLimit(newestAllowance);
}

void MemoryLimit::watch(std::uint64_t ceiling, const std::string& complaint)
{
    std::unique_lock lock(m_mutex);
    while (!m_wake.wait_for(lock, memoryWatchInterval, [this] { return m_isLifted; })) {
        if (touchedMemory() > ceiling) {
            std::ignore = write(STDERR_FILENO, complaint.data(), complaint.size());
            _exit(exitCode);
        }
    }
}

} // namespace clyde
