#include "tracing/checks/access_history.h"

namespace clyde {
namespace {

using Mark = AccessHistory::Mark;
using MarkKind = AccessHistory::Kind;

std::size_t shelfOf(MarkKind kind)
{
    return std::size_t(std::min(kind, MarkKind::Read));
}

MarkKind kindOf(const CheckedAccess& access)
{
    if (access.writes)
        return access.isAtomic ? MarkKind::Atomic : MarkKind::Write;
    return access.site.isVolatile ? MarkKind::VolatileRead : MarkKind::Read;
}

/// Work-items that all set one flag are harmless, and OpenCL 1.2 has no atomic load but a volatile read.
bool clash(const Mark& one, const Mark& other)
{
    const MarkKind first = std::min<MarkKind>(MarkKind(one.kind), MarkKind(other.kind));
    const MarkKind second = std::max<MarkKind>(MarkKind(one.kind), MarkKind(other.kind));
    if (first == MarkKind::Write)
        return second == MarkKind::Write ? one.value != other.value : second != MarkKind::None;
    return first == MarkKind::Atomic && second == MarkKind::Read;
}

bool happensBefore(const Mark& earlier, const Mark& present, const GroupClock& clock)
{
    if (earlier.actor.group != present.actor.group)
        return false;
    // An async copy is done once it has been waited for, which counts as a barrier.
    const bool isCopy = earlier.actor.item == Actor::wholeGroup;
    return earlier.actor.item == present.actor.item || earlier.barriers < (isCopy ? clock.barriers : clock.lastFence);
}

} // namespace

AccessHistory::AccessHistory(std::uint64_t size) : m_pages((size + pageSize - 1) / pageSize) {}

AccessHistory::Rivals AccessHistory::add(const CheckedAccess& access, const GroupClock& clock)
{
    Rivals rivals;
    Mark mark{access.actor, clock.barriers, access.site.number, kindOf(access)};
    const std::uint64_t start = access.offset();
    const std::uint64_t end = start + access.size;
    for (std::uint64_t offset = start; offset < end;) {
        Page& page = m_pages[offset / pageSize];
        const std::scoped_lock lock(page.mutex);
        if ((start | end) % page.grain != 0)
            page.splitGrain();
        do {
            mark.value = 0;
            if (access.stored != nullptr)
                std::memcpy(&mark.value, access.stored + (offset - start), page.grain);
            const std::size_t cell = offset % pageSize / page.grain;
            page.findRivals(cell, mark, clock, rivals);
            page.keep(cell, mark, clock);
            offset += page.grain;
        } while (offset < end && offset % pageSize != 0);
    }
    return rivals;
}

void AccessHistory::Page::splitGrain()
{
    for (auto& shelf : marks) {
        for (std::vector<Mark>& coarse : shelf) {
            std::vector<Mark> fine(coarse.size() * grain);
            for (std::size_t byte = 0; byte < fine.size(); ++byte) {
                fine[byte] = coarse[byte / grain];
                fine[byte].value = fine[byte].value >> byte % grain * 8 & 0xff;
            }
            coarse = std::move(fine);
        }
    }
    grain = 1;
}

void AccessHistory::Page::findRivals(std::size_t cell, const Mark& mark, const GroupClock& clock, Rivals& rivals) const
{
    for (const auto& shelf : marks) {
        for (const std::vector<Mark>& row : shelf) {
            if (row.empty() || !clash(row[cell], mark) || happensBefore(row[cell], mark, clock))
                continue;
            const auto alike = std::ranges::find(rivals, shelfOf(row[cell].kind),
                                                 [](const Mark& rival) { return shelfOf(rival.kind); });
            if (alike == rivals.end())
                rivals.push_back(row[cell]);
            else if (alike->actor.group == mark.actor.group && row[cell].actor.group != mark.actor.group)
                *alike = row[cell]; // the one that no barrier can cure says more
        }
    }
}

void AccessHistory::Page::keep(std::size_t cell, const Mark& mark, const GroupClock& clock)
{
    auto& [firsts, seconds] = marks[shelfOf(mark.kind)];
    firsts.resize(pageSize / grain);
    Mark& first = firsts[cell];
    if (first.kind == Kind::None || happensBefore(first, mark, clock)) {
        first = mark;
        return;
    }
    seconds.resize(pageSize / grain);
    Mark& second = seconds[cell];
    if (second.kind == Kind::None || second.actor.group == first.actor.group || happensBefore(second, mark, clock))
        second = mark;
}

} // namespace clyde
