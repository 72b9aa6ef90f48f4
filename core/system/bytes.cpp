#include "system/bytes.h"

#include "base/checked.h"
#include "base/units.h"
#include "system/memory_limit.h"
#include "system/parallel.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <vector>

namespace clyde {
namespace {

constexpr std::uint64_t smallPageSize = 4096;
constexpr std::uint64_t hugePageSize = 2 << 20;
constexpr int collapseAdvice = 25; ///< MADV_COLLAPSE, which Linux 6.1 has and the headers of its day lack

} // namespace

struct Bytes::Block {
    std::vector<std::byte> copied;
    void* mapping = MAP_FAILED;
    std::uint64_t mappedSize = 0;
    int descriptor = -1;
    std::byte* fileStart = nullptr;
    std::shared_ptr<ByteSource> source;

    /// Takes inaccessible addresses, and gives a place among them where huge pages can start, or null.
    std::byte* reserve(std::uint64_t size, std::uint64_t fence)
    {
        mappedSize = size + 2 * fence + hugePageSize;
        mapping = mmap(nullptr, mappedSize, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        const auto base = reinterpret_cast<std::uintptr_t>(mapping);
        return mapping == MAP_FAILED ? nullptr
                                     : static_cast<std::byte*>(mapping) + (roundUp(base + fence, hugePageSize) - base);
    }

    ~Block()
    {
        if (mapping != MAP_FAILED)
            munmap(mapping, mappedSize);
        if (descriptor >= 0)
            close(descriptor);
    }
};

Bytes::Bytes(std::shared_ptr<const Block> block, std::byte* data, std::uint64_t size)
    : m_block(std::move(block)), m_data(data), m_size(size)
{
}

Bytes Bytes::copyOf(std::span<const std::byte> bytes)
{
    auto block = std::make_shared<Block>();
    block->copied.assign(bytes.begin(), bytes.end());
    return {block, block->copied.data(), bytes.size()};
}

Result<Bytes> Bytes::allocate(std::uint64_t size, Sharing sharing, std::uint64_t fence)
{
    if (size == 0)
        return Bytes();
    // The kernel hands out shared memory on credit and kills a process when the debt is called in.
    if (size > installedMemory())
        return fail("cannot allocate {}: this machine has {} of memory", formatBytes(size),
                    formatBytes(installedMemory()));
    const auto refused = [size] { return fail("cannot allocate {}: {}", formatBytes(size), std::strerror(errno)); };

    auto block = std::make_shared<Block>();
    std::byte* start = block->reserve(size, fence);
    if (start == nullptr)
        return refused();

    int flags = MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS;
    if (sharing == Sharing::BetweenProcesses) {
        block->descriptor = memfd_create("clyde", MFD_CLOEXEC);
        if (block->descriptor < 0 || ftruncate(block->descriptor, static_cast<off_t>(size)) != 0)
            return refused();
        block->fileStart = start;
        flags = MAP_FIXED | MAP_SHARED;
    }
    if (mmap(start, size, PROT_READ | PROT_WRITE, flags, block->descriptor, 0) == MAP_FAILED)
        return refused();
    madvise(start, size, MADV_HUGEPAGE);
    return Bytes(block, start, size);
}

Result<Bytes> Bytes::attach(const SharedHandle& handle)
{
    auto block = std::make_shared<Block>();
    const std::string path = fmt::format("/proc/{}/fd/{}", handle.process, handle.descriptor);
    block->descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    const std::uint64_t size = handle.offset + handle.size;
    block->fileStart = block->descriptor < 0 ? nullptr : block->reserve(size, 0);
    if (block->fileStart == nullptr ||
        mmap(block->fileStart, size, PROT_READ, MAP_FIXED | MAP_SHARED, block->descriptor, 0) == MAP_FAILED)
        return fail("cannot map {} of a helper process's memory: {}", formatBytes(handle.size), std::strerror(errno));
    return Bytes(block, block->fileStart + handle.offset, handle.size);
}

Bytes Bytes::of(std::shared_ptr<ByteSource> source)
{
    auto block = std::make_shared<Block>();
    block->source = std::move(source);
    return {block, block->source->span().data(), block->source->span().size()};
}

void Bytes::populate() const
{
    forEachChunk(m_size, hugePageSize, [this](std::uint64_t first, std::uint64_t count) {
        m_data[first] = std::byte(0);
        // Shared memory gets huge pages only when asked this way, and only around a page that it already has.
        if (m_block->descriptor >= 0 && count == hugePageSize)
            madvise(m_data + first, count, collapseAdvice);
        for (std::uint64_t offset = first; offset < first + count; offset += smallPageSize)
            m_data[offset] = std::byte(0);
    });
}

Bytes Bytes::slice(std::uint64_t offset, std::uint64_t size) const
{
    return {m_block, m_data + offset, size};
}

std::optional<SharedHandle> Bytes::sharedHandle() const
{
    if (!m_block || m_block->descriptor < 0)
        return std::nullopt;
    return SharedHandle{getpid(), m_block->descriptor, static_cast<std::uint64_t>(m_data - m_block->fileStart), m_size};
}

ByteSource* Bytes::source() const
{
    return m_block ? m_block->source.get() : nullptr;
}

bool Bytes::isHere() const
{
    return source() == nullptr || source()->has(m_data - source()->span().data(), m_size);
}

bool Bytes::isLost() const
{
    return !isHere() && source()->isCutOff();
}

Result<> Bytes::fetch(const FetchWatcher& goesOn) const
{
    return source() == nullptr ? Result<>() : source()->fetch(m_data - source()->span().data(), m_size, goesOn);
}

} // namespace clyde
