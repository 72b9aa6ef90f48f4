#include "simulator/checks/races.h"

#include "simulator/checks/race_words.h"

namespace clyde::sim {
namespace {

/// Each thread stores its mark and then looks for others', so that at least one of two sees the other.
template <bool isLocal>
Mark markIn(Mark& slot)
{
    return isLocal ? slot : std::atomic_ref(slot).load();
}

/// OpenCL 1.2 has no atomic load but a volatile read.
bool areBothAtomic(const Site& one, const Site& other, bool isOneGroup)
{
    const auto isAtomic = [isOneGroup](const Site& site) {
        return site.isAtomic ? isOneGroup || site.scope == MemoryScope::Device : site.isVolatile;
    };
    return isAtomic(one) && isAtomic(other);
}

} // namespace

RaceCheck::RaceCheck(Worker& worker, std::vector<AccessHistory> shared, std::atomic<bool>* groupsOverlap)
    : m_worker(worker), m_order(worker.launch()), m_histories(std::move(shared)), m_settledWords(m_histories.size()),
      m_groupsOverlap(groupsOverlap)
{
    const KernelLaunch& launch = worker.launch();
    for (std::size_t index = 0; index < m_histories.size(); ++index)
        if (launch.kernel.allocations[index].space == AddressSpace::Local && launch.uses[index].mayChange()) {
            m_histories[index] = AccessHistory(launch.memories[index].size, launch.uses[index], true);
            m_settledWords[index].resize(divideUp(launch.memories[index].size, 4));
            worker.memories()[index].settledWords = std::begin(m_settledWords[index]);
        }
}

void RaceCheck::beginGroup()
{
    // In local memory, only the marks of groups with lower numbers count as none.
    if (std::exchange(m_lastGroup, m_worker.group()) > m_worker.group())
        for (const AccessHistory& history : m_histories)
            for (std::size_t row = 0; history.isLocal && row < history.storage.size(); ++row)
                std::ranges::fill(history.storage[row].span(), std::byte());
    m_order.beginGroup(m_worker.group());
    unsettleWords();
}

template <bool isLocal>
bool RaceCheck::replace(Mark& slot, Mark& seen, Mark mark) const
{
    if (!isLocal && m_groupsOverlap != nullptr)
        return seen == mark || std::atomic_ref(slot).compare_exchange_strong(seen, mark);
    slot = mark;
    return true;
}

template <bool isLocal>
[[gnu::always_inline]] inline void RaceCheck::keep(const AccessHistory::Shelf& shelf, std::uint64_t cell, Mark mark)
{
    Mark first = markIn<isLocal>(shelf.first[cell]);
    if (m_order.happensBefore(first, mark, isLocal) && replace<isLocal>(shelf.first[cell], first, mark))
        return;
    // The two are to be of different groups where they can, since no barrier will order those.
    const MarkLayout& layout = m_order.layout();
    for (Mark second = markIn<isLocal>(shelf.second[cell]);
         m_order.happensBefore(second, mark, isLocal) ||
         (!isLocal && layout.haveOneGroup(first, second) && !layout.haveOneGroup(first, mark));)
        if (replace<isLocal>(shelf.second[cell], second, mark))
            return;
}

template <bool isLocal, RaceCheck::Kind kind>
[[gnu::always_inline]] inline void RaceCheck::checkBytes(const MemoryEvent& event, const AccessHistory& history,
                                                         std::uint64_t first, std::uint64_t size)
{
    const AccessHistory::Shelf& own = history.shelves[kind];
    if (own.first == nullptr) // only a forged pointer gets here
        return;
    const Mark mark = m_order.markOf(event);
    const std::uint64_t start = event.offset + first;
    Rivals rivals{};
    bool isSuspect = false;
    for (std::uint64_t cell = start >> history.cellShift; cell <= (start + size - 1) >> history.cellShift; ++cell) {
        keep<isLocal>(own, cell, mark);
        const auto search = [&](Kind other) __attribute__((always_inline))
        {
            const AccessHistory::Shelf& shelf = history.shelves[other];
            for (Mark* row : {shelf.first, shelf.second}) {
                const Mark earlier = row != nullptr ? markIn<isLocal>(row[cell]) : 0;
                if (earlier == 0)
                    return;
                if (!m_order.happensBefore(earlier, mark, isLocal)) [[unlikely]] {
                    consider(event, cell, other, earlier, rivals);
                    isSuspect = true;
                }
            }
        };
        search(Kind::Write);
        search(Kind::Update);
        if constexpr (kind != Kind::Read)
            search(Kind::Read);
    }
    if (isSuspect) [[unlikely]]
        report(event, std::int64_t(start), rivals);
}

template <bool isLocal>
[[gnu::always_inline]] inline void RaceCheck::checkKind(const MemoryEvent& event, const AccessHistory& history,
                                                        std::uint64_t first, std::uint64_t size)
{
    if (!event.writes())
        checkBytes<isLocal, Kind::Read>(event, history, first, size);
    else if (!event.site.isAtomic)
        checkBytes<isLocal, Kind::Write>(event, history, first, size);
    else
        checkBytes<isLocal, Kind::Update>(event, history, first, size);
}

[[gnu::noinline]] void RaceCheck::checkInFull(const MemoryEvent& event)
{
    const AccessHistory& history = m_histories[event.allocation];
    const Site& site = event.site;
    if (!history.isKept)
        return;
    // Each run of neighbouring components is an access of its own.
    std::uint32_t lanes = site.lanes == Site::allLanes ? 1 : site.lanes & ((1U << site.laneCount) - 1);
    const std::uint64_t laneSize = site.lanes == Site::allLanes ? event.size : site.laneSize;
    while (lanes != 0) {
        const int first = std::countr_zero(lanes);
        const int count = std::countr_one(lanes >> first);
        lanes &= ~0U << (first + count);
        if (history.isLocal)
            checkKind<true>(event, history, first * laneSize, count * laneSize);
        else
            checkKind<false>(event, history, first * laneSize, count * laneSize);
    }
    if (site.isAtomic)
        m_order.passAtomic(event, history.isLocal);
}

void RaceCheck::consider(const MemoryEvent& event, std::uint64_t cell, Kind kind, Mark earlier, Rivals& rivals) const
{
    const MarkLayout& layout = m_order.layout();
    const Mark present = m_order.markOf(event);
    const bool isOneGroup = layout.haveOneGroup(earlier, present);
    const bool writesPlainly = event.writes() && !event.site.isAtomic;
    if (kind != Kind::Write && !writesPlainly &&
        areBothAtomic(event.site, m_worker.site(layout.siteOf(earlier)), isOneGroup))
        return;
    if (!isOneGroup && m_groupsOverlap != nullptr) {
        *m_groupsOverlap = true;
        return;
    }
    // Work-items that all set one flag are harmless.
    const std::uint32_t shift = m_histories[event.allocation].cellShift;
    const std::uint64_t first = std::max<std::uint64_t>(cell << shift, event.offset) - event.offset;
    const std::uint64_t end = std::min(((cell + 1) << shift) - event.offset, event.size);
    if (kind == Kind::Write && writesPlainly && std::equal(event.data + first, event.data + end, event.stored + first))
        return;
    // The one that no barrier can cure says more.
    if (rivals[kind] == 0 || (layout.haveOneGroup(rivals[kind], present) && !isOneGroup))
        rivals[kind] = earlier;
}

void RaceCheck::report(const MemoryEvent& event, std::int64_t offset, const Rivals& rivals) const
{
    const MarkLayout& layout = m_order.layout();
    for (std::size_t kind = 0; kind < rivals.size(); ++kind)
        if (rivals[kind] != 0)
            reportRace(m_worker,
                       {{{m_worker.group(), event.itemIndex()}, &event.site, event.writes()},
                        {layout.actorOf(rivals[kind]), &m_worker.site(layout.siteOf(rivals[kind])), kind != Kind::Read},
                        event.allocation,
                        offset,
                        m_order.isBeforeLastBarrier(rivals[kind])});
}

} // namespace clyde::sim
