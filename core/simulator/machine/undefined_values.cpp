#include "simulator/machine/undefined_values.h"

#include "simulator/machine/worker.h"

namespace clyde::sim {
namespace {

constexpr std::size_t mostOriginEvents = (1 << 16) - firstEventOrigin;
/// The rest is kept for sites that have no event yet.
constexpr std::size_t mostRepeatedEvents = mostOriginEvents * 2 / 3;

std::string_view wordsFor(ValueUse use)
{
    constexpr std::array<std::string_view, 4> words{"decides a branch", "goes into an address", "reaches the output",
                                                    "goes into a call"};
    return words.at(std::size_t(use));
}

const char* adviceOnUnwritten(AddressSpace space)
{
    return space == AddressSpace::Local
               ? "Local memory starts with whatever was there before. Write it first, then wait at a barrier."
           : space == AddressSpace::Global
               ? "The experiment leaves this buffer uninitialized, and nothing has written this element yet."
               : unsetVariableAdvice;
}

} // namespace

void UndefinedValues::beginGroup()
{
    if (m_events.empty())
        return;
    m_events.clear();
    m_latestOfSite.clear();
}

/// Once there are many, each site keeps only its latest, which is the likeliest to be used.
Origin UndefinedValues::add(const Event& event)
{
    m_latestOfSite.resize(m_worker.kernel().sites.size());
    Origin& latest = m_latestOfSite[event.site->number];
    if (m_events.size() < (latest == definedOrigin ? mostOriginEvents : mostRepeatedEvents)) {
        latest = Origin(firstEventOrigin + m_events.size());
        m_events.emplace_back();
    } else if (latest == definedOrigin) {
        latest = firstEventOrigin;
    }
    m_events[latest - firstEventOrigin] = event;
    return latest;
}

Origin UndefinedValues::originOfRead(const MemoryEvent& read, std::uint64_t first, std::uint64_t size)
{
    const std::span origins(read.origins + first, size);
    const Origin greatest = std::ranges::max(origins);
    if (greatest == definedOrigin || greatest >= firstRuleOrigin)
        return greatest;
    const auto gap = std::ranges::find(origins, greatest) - origins.begin();
    return add({&read.site, read.itemIndex(), read.allocation, read.offset + std::int64_t(first) + gap});
}

Origin UndefinedValues::originOfRule(const Site& site, std::uint32_t item)
{
    return add({&site, item});
}

Origin UndefinedValues::shared(Origin origin, std::uint32_t item)
{
    if (origin < firstRuleOrigin || origin >= firstEventOrigin)
        return origin;
    return originOfRule(m_worker.site(m_worker.kernel().siteOfOrigin[origin - firstRuleOrigin]), item);
}

void UndefinedValues::require(std::span<const Origin> origins, std::uint32_t item, const Site& site, ValueUse use)
{
    reportUse(std::ranges::max(origins), item, site, use);
}

void UndefinedValues::reportUse(Origin origin, std::uint32_t item, const Site& site, ValueUse use)
{
    if (origin < firstRuleOrigin)
        return;
    const Kernel& kernel = m_worker.kernel();
    const Event event = origin >= firstEventOrigin
                            ? m_events.at(origin - firstEventOrigin)
                            : Event{&m_worker.site(kernel.siteOfOrigin.at(origin - firstRuleOrigin)), item};
    const Rule& rule = event.site->rule;
    const bool isRead = event.allocation != 0;
    const auto describe = [&](const NamedObject& object) -> Words {
        const std::string who = m_worker.nameOf(event.item);
        if (!isRead)
            return {fmt::format("{} {}", who, rule.deed), rule.help, {}, &site, wordsFor(use)};
        return {fmt::format("{} {}", who,
                            describeUnsetRead(object.elementAt(event.offset), event.offset % object.elementSize != 0)),
                adviceOnUnwritten(kernel.allocations[event.allocation].space),
                {},
                &site,
                wordsFor(use)};
    };
    m_worker.observer().report({.kind = isRead ? Fault::Kind::Uninitialised : rule.kind,
                                .variant = isRead ? 0 : rule.identity(),
                                .site = event.site,
                                .actor = {m_worker.group(), event.item},
                                .allocation = event.allocation,
                                .offset = event.offset},
                               describe);
}

} // namespace clyde::sim
