#include "simulator/checks/numbers.h"

#include "simulator/machine/stray_access.h"

#include <bit>
#include <cmath>

namespace clyde::sim {
namespace {

using Making = NumberCheck::Making;

/// Compiled code marks each NaN with the site that made it, and arithmetic passes that on. A half has no room for it.
std::uint32_t siteMarkedIn(double nan)
{
    return std::bit_cast<std::uint32_t>(static_cast<float>(nan)) & siteBitsOfNan;
}

/// "pow(-0.5, 2.2)", "1 / 0"
std::string describeOperation(const Making& making)
{
    const Site& site = *making.site;
    std::vector<std::string> operands;
    for (const double value : std::span(making.values).subspan(1, site.operandCount))
        operands.push_back(formatScalar(site.scalar, value));
    if (site.function == "*+")
        return fmt::format("{} * {} + {}", operands[0], operands[1], operands[2]);
    if (site.function.size() == 1)
        return fmt::format("{}", fmt::join(operands, ' ' + site.function + ' '));
    return operands.empty() ? site.function : fmt::format("{}({})", site.function, fmt::join(operands, ", "));
}

std::string explainOperation(const Making& making)
{
    const auto [result, first, second, third] = making.values;
    const std::string& name = making.site->function;
    if (std::isinf(first) || std::isinf(second) || std::isinf(third))
        return "With an infinity, that has no value.";
    if (second == 0 && (name == "/" || name.ends_with("divide") || name == "fmod" || name == "remainder"))
        return "The divisor is zero. Test it first.";
    if (std::isinf(result))
        return first == 0 ? "It has no finite value at zero. Keep the argument away from that."
                          : "The result is too large for its type. Scale the values down first.";
    if (first < 0 && !name.starts_with('a'))
        return fmt::format("{} of a negative number has no real result here. If the sign is only rounding or noise, "
                           "clamp the value first, as in fmax(x, 0.0f).",
                           name);
    return "The function has no real result there. Rounding can take an argument just out of range: clamp it first.";
}

} // namespace

NumberCheck::NumberCheck(Worker& worker, const LaunchObserver& observer) : m_worker(worker), m_observer(observer)
{
    for (const Allocation& allocation : worker.kernel().allocations) {
        auto& [size, floats] = m_layouts.emplace_back();
        if (const std::optional<std::size_t> buffer = observer.bufferOf(allocation)) {
            const ElementType& type = observer.plan().buffers[*buffer].contents.type;
            size = type.size;
            std::ranges::copy_if(columnsOf(type), std::back_inserter(floats), isFloating, &Column::scalar);
        }
    }
}

void NumberCheck::addMaking(const WorkItem& item, const Site& site, const std::array<double, 4>& values)
{
    for (const std::uint32_t number : {site.number, 0U})
        for (const std::uint32_t maker : {item.index, Actor::wholeGroup})
            m_makings[{std::isnan(values[0]), number, maker}] = {&site, item.index, values};
}

const Making* NumberCheck::find(std::uint32_t item, bool isNan, std::uint32_t site) const
{
    for (const std::uint32_t maker : {item, Actor::wholeGroup})
        if (const auto found = m_makings.find({isNan, site, maker}); found != m_makings.end())
            return &found->second;
    return nullptr;
}

void NumberCheck::check(const MemoryEvent& write)
{
    const auto& [size, floats] = m_layouts[write.allocation];
    if (m_makings.empty() || floats.empty())
        return;
    const std::uint64_t first = write.offset;
    for (std::uint64_t element = first - first % size; element < first + write.size; element += size) {
        for (const Column& column : floats) {
            const std::uint64_t at = element + column.offset;
            if (at < first || at + sizeOf(column.scalar) > first + write.size)
                continue;
            const double value = loadScalar(column.scalar, write.stored + (at - first)).toDouble();
            const bool isMarked = std::isnan(value) && column.scalar != Scalar::Half;
            if (std::isfinite(value) || (isMarked && siteMarkedIn(value) == 0))
                continue;
            if (const Making* making = find(write.itemIndex(), std::isnan(value), isMarked ? siteMarkedIn(value) : 0))
                return report(write, std::int64_t(at), *making);
        }
    }
}

void NumberCheck::report(const MemoryEvent& write, std::int64_t offset, const Making& making) const
{
    const bool isNan = std::isnan(making.values[0]);
    const auto describe = [&](const NamedObject& object) {
        Words words{fmt::format("{} makes {} in {}, which reaches {}", describeOperation(making),
                                isNan ? "a NaN" : "an infinity", m_worker.nameOf(making.item),
                                object.elementAt(offset)),
                    explainOperation(making)};
        const auto isInfinite = [](double value) { return std::isinf(value); };
        if (const Making* cause =
                isNan && std::ranges::any_of(making.values, isInfinite) ? find(making.item, false, 0) : nullptr)
            words.help += fmt::format(" Before it, {} made an infinity on line {}. {}", describeOperation(*cause),
                                      m_observer.locate(cause->site->place).line, explainOperation(*cause));
        return words;
    };
    Occurrence occurrence = occurrenceIn(m_worker, write, Fault::Kind::NotFinite, isNan ? 1 : 0);
    occurrence.site = making.site;
    occurrence.offset = offset;
    m_worker.observer().report(occurrence, describe);
}

} // namespace clyde::sim
