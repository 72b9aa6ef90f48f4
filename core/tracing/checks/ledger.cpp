#include "tracing/checks/ledger.h"

#include "tracing/source_places.h"

namespace clyde {
namespace {

constexpr std::size_t mostFaults = 200;

/// Stays the same from launch to launch, and is 0 for all addresses that belong to nothing.
std::size_t identityOf(const CheckedAccess& access)
{
    if (access.buffer != nullptr)
        return access.buffer->name + 1;
    return access.memory.isAddressValid(access.base) ? access.base : 0;
}

} // namespace

void Ledger::add(const Occurrence& occurrence, const CheckedAccess* access, Describe describe)
{
    const std::uint32_t line = occurrence.site->line;
    const std::uint32_t otherLine = occurrence.otherSite ? occurrence.otherSite->line : line;
    const Key key{occurrence.kind,           occurrence.variant,         std::min(line, otherLine),
                  std::max(line, otherLine), access ? access->space : 0, access ? identityOf(*access) : 0};
    const Rank rank{occurrence.priority, m_observer.launch().number, occurrence.actor, occurrence.otherActor};
    const std::int64_t offset = access ? access->offset() : 0;

    const std::scoped_lock lock(m_mutex);
    m_hasChanged = true;
    if (m_entries.size() == mostFaults && !m_entries.contains(key)) {
        m_hasMore = true;
        return;
    }
    const auto [found, isNew] = m_entries.try_emplace(key);
    Entry& entry = found->second;
    entry.lowest = isNew ? offset : std::min(entry.lowest, offset);
    entry.highest = isNew ? offset : std::max(entry.highest, offset);
    entry.fault.count += isNew ? 0 : 1;
    if (isNew || rank < entry.rank) {
        entry.rank = rank;
        entry.object = access ? nameObject(*access, m_observer) : NamedObject();
        putIntoWords(entry, occurrence, describe);
    }
    // At once, since this may be the last thing that the kernel does before it hangs.
    if (isNew)
        send();
}

void Ledger::putIntoWords(Entry& entry, const Occurrence& occurrence, Describe describe) const
{
    Words words = describe(entry.object);
    const LaunchPosition& position = m_observer.launch().position;
    const SourceLocation otherPlace =
        occurrence.otherSite ? placeOf(*occurrence.otherSite->marked, m_observer.run()) : SourceLocation();
    entry.fault = {.kind = occurrence.kind,
                   .step = position.step,
                   .iteration = position.iteration,
                   .object = entry.object.name,
                   .place = placeOf(*occurrence.site->marked, m_observer.run()),
                   .message = std::move(words.message),
                   .help = entry.object.note + words.help,
                   .otherPlace = otherPlace,
                   .otherMessage = std::move(words.otherMessage),
                   .count = entry.fault.count};
}

void Ledger::publish()
{
    const std::scoped_lock lock(m_mutex);
    if (m_hasChanged)
        send();
}

void Ledger::send()
{
    FoundFaults found{.hasMore = m_hasMore};
    for (const auto& [key, entry] : m_entries) {
        found.faults.push_back(entry.fault);
        const std::string first = entry.object.elementAt(entry.lowest);
        const std::string last = entry.object.elementAt(entry.highest);
        if (first != last && !entry.object.name.empty())
            found.faults.back().extent = fmt::format("{} to {}", first, last);
    }
    m_observer.run().notify(found);
    m_hasChanged = false;
}

} // namespace clyde
