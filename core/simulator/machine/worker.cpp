#include "simulator/machine/worker.h"

#include "base/checked.h"
#include "simulator/machine/meetings.h"

#include <cstring>

namespace clyde::sim {
namespace {

constexpr std::uint32_t pollsBetweenTurns = 1024;

void advance(Id3& id, const Axes& size)
{
    for (std::size_t axis = 0; axis < id.size() && ++id[axis] == size[axis]; ++axis)
        id[axis] = 0;
}

} // namespace

Bytes allocateZeros(std::uint64_t size)
{
    // Mapping pages would take most of the time of a small launch.
    constexpr std::uint64_t largestOnHeap = 64 << 10;
    if (size > 0 && size <= largestOnHeap) {
        static constexpr std::array<std::byte, largestOnHeap + largestValue> zeros{};
        const Bytes block = Bytes::copyOf(std::span(zeros).first(roundUp(size, largestValue) + largestValue));
        return block.slice(-reinterpret_cast<std::uintptr_t>(block.data()) % largestValue, size);
    }
    Result<Bytes> bytes = Bytes::allocate(size, Bytes::Sharing::Private);
    if (!bytes)
        throw std::runtime_error(bytes.error().message);
    return *bytes;
}

Worker::Worker(const KernelLaunch& launch)
    : m_launch(launch), m_sites(launch.kernel.sites.data()), m_memories(launch.memories),
      m_allocationCount(std::uint32_t(m_memories.size()))
{
    const TracedLaunch& range = launch.range;
    std::ranges::copy(range.local, m_shape.enqueuedLocalSize.begin());
    std::ranges::copy(range.global, m_shape.globalSize.begin());
    std::ranges::copy(range.groupCounts(), m_shape.groupCount.begin());
    std::ranges::copy(range.offset, m_shape.offset.begin());
    m_shape.dimensions = range.dimensions;

    m_items.resize(kernel().waits ? volumeOf(range.local) : 1, {.worker = this});
    for (std::size_t index = 0; index < m_items.size(); ++index)
        m_items[index].frameOffset = index * kernel().frameSize;
    m_exits.resize(m_items.size());
    allocate();
    if (kernel().waits) {
        m_states.resize(m_items.size());
        m_waiters.resize(m_items.size());
        m_fibres.emplace(m_items.size(), kernel().stackSize, [this](std::uint32_t index) { runItem(index); });
    }
}

void Worker::allocate()
{
    const std::vector<Allocation>& allocations = kernel().allocations;
    for (std::size_t index = 0; index < allocations.size(); ++index)
        if (allocations[index].space == AddressSpace::Local)
            m_localSize += roundUp(m_memories[index].size, largestValue);
    const bool followsValues = kernel().instrumentation == Instrumentation::Values;
    const std::uint64_t factor = followsValues ? 1 + sizeof(Origin) : 1;
    const std::uint64_t privateSize = kernel().frameSize * m_items.size();
    m_local = allocateZeros(m_localSize * factor);
    m_private = allocateZeros(privateSize * factor);

    const auto place = [followsValues](Memory& memory, const Bytes& block, std::uint64_t size, std::uint64_t offset) {
        memory.data = block.data() + offset;
        memory.origins = followsValues ? reinterpret_cast<Origin*>(block.data() + size) + offset : nullptr;
    };
    std::uint64_t localOffset = 0;
    for (std::size_t index = 0; index < allocations.size(); ++index) {
        Memory& memory = m_memories[index];
        if (allocations[index].space == AddressSpace::Local)
            place(memory, m_local, m_localSize,
                  std::exchange(localOffset, localOffset + roundUp(memory.size, largestValue)));
        else if (memory.frameMask != 0)
            place(memory, m_private, privateSize, allocations[index].frameOffset);
    }
}

void Worker::runGroup(std::uint64_t number)
{
    const Id3 id = idAt(m_launch.range.groupCounts(), number);
    const Id3 size = m_launch.range.sizeOfGroup(id);
    std::ranges::copy(id, m_shape.groupId.begin());
    std::ranges::copy(size, m_shape.localSize.begin());
    m_group = number;
    m_itemCount = std::uint32_t(volumeOf(size));
    m_entry = kernel().entry;
    m_polls = 0;

    // What the last group left would make findings depend on which thread ran it.
    std::fill_n(m_local.data(), m_localSize, std::byte());
    if (m_local.size() > m_localSize)
        std::fill_n(reinterpret_cast<Origin*>(m_local.data() + m_localSize), m_localSize, unwrittenOrigin);
    undefinedValues.beginGroup();

    m_observer->beginGroup();
    m_fibres ? runTogether() : runOneByOne();
    copies.endGroup();
    m_observer->endGroup();
}

void Worker::placeItem(WorkItem& item, std::uint32_t index, const Id3& localId) const
{
    item.index = index;
    item.excused = nullptr;
    for (std::size_t axis = 0; axis < localId.size(); ++axis) {
        item.localId[axis] = localId[axis];
        item.globalId[axis] =
            m_shape.offset[axis] + m_shape.groupId[axis] * m_shape.enqueuedLocalSize[axis] + localId[axis];
    }
}

void Worker::runOneByOne()
{
    WorkItem& item = m_items.front();
    std::jmp_buf exit;
    m_exits.front() = &exit;
    const std::uint32_t first = _setjmp(exit) == 0 ? 0 : item.index + 1;
    Id3 localId = idAt({m_shape.localSize[0], m_shape.localSize[1], m_shape.localSize[2]}, first);
    for (std::uint32_t index = first; index < m_itemCount; ++index, advance(localId, m_shape.localSize)) {
        placeItem(item, index, localId);
        m_entry(item, m_shape, m_launch.arguments.data());
    }
}

void Worker::runItem(std::uint32_t index)
{
    std::jmp_buf exit;
    m_exits[index] = &exit;
    if (_setjmp(exit) == 0)
        m_entry(m_items[index], m_shape, m_launch.arguments.data());
    m_states[index] = State::Ended;
}

void Worker::halt(WorkItem& item)
{
    _longjmp(*m_exits[&item - m_items.data()], 1);
}

void Worker::runTogether()
{
    Id3 localId{};
    for (std::uint32_t index = 0; index < m_itemCount; ++index, advance(localId, m_shape.localSize))
        placeItem(m_items[index], index, localId);
    std::fill_n(m_states.begin(), m_itemCount, State::Ready);

    for (bool isAnyReady = true; isAnyReady || releaseGroup();) {
        isAnyReady = false;
        for (std::uint32_t first = 0; first < m_itemCount; first += kernel().subGroupSize) {
            const std::uint32_t end = std::min(first + kernel().subGroupSize, m_itemCount);
            bool hasYielded = false;
            do {
                for (std::uint32_t index = first; index < end; ++index) {
                    if (m_states[index] == State::Ready)
                        m_fibres->resume(index);
                    hasYielded |= m_states[index] == State::Ready;
                }
            } while (!hasYielded && releaseSubGroup(first, end));
            isAnyReady |= hasYielded;
        }
    }
}

/// Those that are furthest behind go on first, so that they can catch up with the rest.
bool Worker::releaseSubGroup(std::uint32_t first, std::uint32_t end)
{
    m_meeting.clear();
    for (std::uint32_t index = first; index < end; ++index) {
        const Waiter* present = waiter(index);
        if (present == nullptr || present->site->meeting == Meeting::WorkGroup)
            continue;
        const int order = m_meeting.empty() ? 0 : comparePaths(*present, m_waiters[m_meeting.front()]);
        if (order < 0)
            m_meeting.clear();
        if (order <= 0)
            m_meeting.push_back(index);
    }
    if (m_meeting.empty())
        return false;
    meetInSubGroup(*this, m_meeting, first, end);
    release(m_meeting);
    return true;
}

bool Worker::releaseGroup()
{
    m_meeting.clear();
    for (std::uint32_t index = 0; index < m_itemCount; ++index)
        if (m_states[index] == State::Waiting)
            m_meeting.push_back(index);
    if (m_meeting.empty())
        return false;
    meetInGroup(*this, m_meeting);
    release(m_meeting);
    return true;
}

void Worker::release(std::span<const std::uint32_t> items)
{
    for (const std::uint32_t index : items) {
        m_states[index] = State::Ready;
        m_waiters[index].site = nullptr;
    }
}

void Worker::wait(WorkItem& item, const Waiter& waiter)
{
    m_states[item.index] = State::Waiting;
    m_waiters[item.index] = waiter;
    m_fibres->suspend();
}

void Worker::poll()
{
    if (m_fibres && ++m_polls % pollsBetweenTurns == 0)
        m_fibres->suspend();
}

} // namespace clyde::sim
