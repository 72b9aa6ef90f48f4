#include "simulator/checks/ledger.h"

#include "simulator/checks/naming.h"
#include "system/files.h"

namespace clyde::sim {
namespace {

constexpr std::size_t mostFaults = 200;

} // namespace

void Ledger::beginLaunch(const KernelLaunch& launch)
{
    m_launch = &launch;
    m_entriesBeforeLaunch.reset();
    m_identities.clear();
}

void Ledger::restartLaunch()
{
    if (m_entriesBeforeLaunch)
        m_entries = *std::exchange(m_entriesBeforeLaunch, std::nullopt);
    m_hasChanged = true;
}

/// Stays the same from launch to launch, and is 0 for all addresses that belong to nothing.
std::uint64_t Ledger::identityOf(std::uint32_t allocation)
{
    const std::vector<Allocation>& allocations = m_launch->kernel.allocations;
    if (allocation == 0 || allocation >= allocations.size())
        return 0;
    m_identities.resize(allocations.size());
    if (m_identities[allocation] == 0) {
        const std::optional<std::size_t> buffer = m_observer.bufferOf(allocations[allocation]);
        m_identities[allocation] = buffer ? *buffer + 1 : hash64(allocations[allocation].name);
    }
    return m_identities[allocation];
}

void Ledger::add(const Occurrence& occurrence, Describe describe)
{
    const Line line = occurrence.site->line();
    const Line otherLine = occurrence.otherSite != nullptr ? occurrence.otherSite->line() : line;
    const Rank rank{occurrence.priority, m_observer.expected().number, occurrence.actor, occurrence.otherActor};

    const std::scoped_lock lock(m_mutex);
    if (!m_entriesBeforeLaunch)
        m_entriesBeforeLaunch = m_entries;
    m_hasChanged = true;
    const auto [found, isNew] = m_entries.try_emplace({occurrence.kind, occurrence.variant, std::min(line, otherLine),
                                                       std::max(line, otherLine), identityOf(occurrence.allocation)});
    Entry& entry = found->second;
    entry.lowest = isNew ? occurrence.offset : std::min(entry.lowest, occurrence.offset);
    entry.highest = isNew ? occurrence.offset : std::max(entry.highest, occurrence.offset);
    entry.fault.count += isNew || occurrence.kind > Fault::Kind::NotFinite ? 0 : 1; // those are about the line
    if (isNew || rank < entry.rank) {
        entry.rank = rank;
        entry.object = nameObject(occurrence.allocation, *m_launch, m_observer);
        putIntoWords(entry, occurrence, describe);
    }
    // At once, since this may be the last thing that the kernel does before it hangs.
    if (isNew && m_entries.size() <= mostFaults)
        send();
}

void Ledger::putIntoWords(Entry& entry, const Occurrence& occurrence, Describe describe) const
{
    Words words = describe(entry.object);
    const LaunchPosition& position = m_observer.expected().position;
    const SourceLocation place = m_observer.locate(occurrence.site->place);
    if (const SourceLocation use = words.useSite ? m_observer.locate(words.useSite->place) : SourceLocation(); use.line)
        words.help += fmt::format(" The value {} on line {}{}.", words.use, use.line,
                                  use.file == place.file ? "" : " of " + fileNameOf(use.file));
    entry.fault = {.kind = occurrence.kind,
                   .step = position.step,
                   .counters = position.counters,
                   .object = entry.object.name,
                   .place = place,
                   .message = std::move(words.message),
                   .help = entry.object.note + words.help,
                   .otherPlace =
                       occurrence.otherSite ? m_observer.locate(occurrence.otherSite->place) : SourceLocation(),
                   .otherMessage = std::move(words.otherMessage),
                   .count = entry.fault.count};
}

void Ledger::publish()
{
    const std::scoped_lock lock(m_mutex);
    if (m_hasChanged)
        send();
}

FoundFaults Ledger::faults() const
{
    FoundFaults found{.hasMore = m_entries.size() > mostFaults};
    for (const auto& [key, entry] : m_entries) {
        if (found.faults.size() == mostFaults)
            break;
        found.faults.push_back(entry.fault);
        const std::string first = entry.object.elementAt(entry.lowest);
        const std::string last = entry.object.elementAt(entry.highest);
        if (first != last && !entry.object.name.empty())
            found.faults.back().extent = fmt::format("{} to {}", first, last);
    }
    return found;
}

void Ledger::send()
{
    m_observer.run().notify(faults());
    m_hasChanged = false;
}

} // namespace clyde::sim
