#include "system/parallel.h"

#include "base/hash.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace clyde {
namespace {

thread_local std::uint64_t coresLeftAlone = 0;

} // namespace

void copyOnAllCores(std::span<std::byte> to, std::span<const std::byte> from)
{
    forEachChunk(from.size(), 8 << 20, [&](std::uint64_t first, std::uint64_t count) {
        std::copy_n(from.data() + first, count, to.data() + first);
    });
}

std::uint64_t checksum(std::span<const std::byte> bytes)
{
    std::atomic<std::uint64_t> sum = 0;
    forEachChunk(bytes.size(), 4 << 20, [&](std::uint64_t first, std::uint64_t count) {
        sum += hash64({reinterpret_cast<const char*>(bytes.data()) + first, count}, first);
    });
    return sum;
}

void leaveOneCore()
{
    coresLeftAlone = 1;
}

void forEachChunk(std::uint64_t total, std::uint64_t chunkSize,
                  const std::function<void(std::uint64_t first, std::uint64_t count)>& work)
{
    static const std::uint64_t cores = std::max(1U, std::thread::hardware_concurrency());
    std::atomic<std::uint64_t> next = 0;
    const auto takeChunks = [&] {
        for (std::uint64_t first = 0; (first = next.fetch_add(chunkSize)) < total;)
            work(first, std::min(chunkSize, total - first));
    };
    std::vector<std::jthread> others;
    for (std::uint64_t i = 1; i < std::min(cores - coresLeftAlone, divideUp(total, chunkSize)); ++i)
        others.emplace_back(takeChunks);
    takeChunks();
}

} // namespace clyde
