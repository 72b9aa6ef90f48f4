#include "simulator/checks/sums.h"

#include "simulator/machine/stray_access.h"

#include <cmath>

namespace clyde::sim {
namespace {

constexpr std::size_t mostRememberedWords = 1 << 16;

/// Counting in floats does not round, and so is the same in any order.
bool mayHaveRounded(const MemoryEvent& event)
{
    const Scalar scalar = event.size == 8 ? Scalar::Double : event.size == 4 ? Scalar::Float : Scalar::Half;
    const double sum = loadScalar(scalar, event.stored).toDouble();
    return sum != std::trunc(sum) || std::fabs(sum) > (event.size == 8 ? 0x1p53 : event.size == 4 ? 0x1p24 : 0x1p11);
}

} // namespace

void SumOrderCheck::check(const MemoryEvent& event)
{
    const Address address = addressOf(event.allocation) + event.offset;
    if (!event.writes() || (m_firstAdders.size() == mostRememberedWords && !m_firstAdders.contains(address)))
        return;
    const Actor adder = m_worker.actorOf(*event.item);
    Actor& first = m_firstAdders.try_emplace(address, adder).first->second;
    if (first.group != adder.group && m_worker.kernel().allocations[event.allocation].space == AddressSpace::Local)
        first = adder;
    if (first == adder || !mayHaveRounded(event))
        return;
    const auto describe = [&](const NamedObject& object) -> Words {
        return {
            fmt::format("work-items add floats to {} in an order that varies, so the sum can differ from run to run",
                        object.elementAt(event.offset)),
            "This is no race, and no addition is lost. But each one rounds, so the last digits depend on the "
            "order. For the same sum every time, add in a fixed order, as a tree in local memory with a second "
            "step does, or add integers."};
    };
    m_worker.observer().report(occurrenceIn(m_worker, event, Fault::Kind::SumOrder, 0), describe);
}

void NeverSetCheck::beginGroup()
{
    constexpr std::uint64_t firstGroups = 4;
    m_isLooking = !m_isBlank.empty() &&
                  (m_worker.group() < firstGroups || m_worker.group() == m_worker.launch().groupCount() / 2);
    if (!m_isLooking)
        return;
    m_written.clear();
    m_lastRead.clear();
}

void NeverSetCheck::checkBlank(const MemoryEvent& event)
{
    const Site& site = event.site;
    const std::pair place(event.itemIndex(), event.offset);
    if (!event.writes()) {
        m_lastRead[event.allocation] = place;
        return;
    }
    const auto read = m_lastRead.find(event.allocation);
    const bool adds = site.isAtomic
                          ? site.addsFloats || site.operation == Operation::Add || site.operation == Operation::Subtract
                          : site.storesSum && read != m_lastRead.end() && read->second == place;
    const Address address = addressOf(event.allocation) + event.offset;
    const bool isFirst = !m_written.contains(address);
    for (std::uint64_t byte = 0; byte < std::min<std::uint64_t>(event.size, largestValue); ++byte)
        m_written.insert(address + byte);
    m_isLooking = m_written.size() < mostRememberedWords;
    if (!adds || !isFirst)
        return;
    const auto describe = [](const NamedObject& object) -> Words {
        return {
            fmt::format("{} is added to, but never set", object.name),
            "It starts as zeros here only because Clyde clears a buffer that has no contents. In a host program it "
            "holds anything, or the last launch's sums. Set it first, or give it 'fill = 0' if the host clears it."};
    };
    m_worker.observer().report(occurrenceIn(m_worker, event, Fault::Kind::NeverSet, 0), describe);
}

} // namespace clyde::sim
