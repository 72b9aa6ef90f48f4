#include "trace/values.h"

#include "trace/addresses.h"
#include "trace/stepping.h"

#include <algorithm>
#include <numeric>

namespace clyde {
namespace {

constexpr std::size_t longestValueText = 96;

/// A variable's memory, and which of its bytes had been written.
struct Snapshot {
    explicit Snapshot(std::uint64_t size) : bytes(size), isSet(size), missing(size) {}

    /// Takes the bytes that no later write has given.
    void addEarlierWrite(std::uint64_t offset, std::span<const std::byte> data)
    {
        for (std::uint64_t at = offset; at - offset < data.size() && at < bytes.size(); ++at)
            if (!isSet[at]) {
                bytes[at] = data[at - offset];
                isSet[at] = true;
                --missing;
            }
    }

    std::vector<std::byte> bytes;
    std::vector<bool> isSet;
    std::uint64_t missing;
};

std::uint64_t sizeOfArray(const ElementType& type, std::span<const std::uint64_t> extents)
{
    return std::accumulate(extents.begin(), extents.end(), type.size, std::multiplies());
}

/// Reads the variables of one work-item as they stood before a stop, or after its last.
class VariableReader {
public:
    VariableReader(const GroupTrace& trace, Cursor cursor, std::uint32_t before)
        : m_trace(trace), m_item(trace.items[cursor.item]), m_stack(callStackAt(trace, cursor)),
          m_writes(before < m_item.stops.size() ? m_item.stops[before].privateWrites : m_item.privateWrites.size()),
          m_time(trace.stopAt(cursor).time)
    {
        for (const Declaration& declaration : m_item.declarations)
            if (std::ranges::any_of(m_stack, [&](const CallFrame& call) {
                    return trace.stopAt(call.cursor).frame == declaration.frame;
                }))
                m_live.push_back(declaration);
    }

    /// The private variables of every function on the stack.
    const std::vector<Declaration>& live() const { return m_live; }

    std::vector<TracedValue> inScope(std::size_t frame, std::string_view onlyName = {})
    {
        const Cursor cursor = m_stack.at(frame).cursor;
        const Stop& stop = m_trace.stopAt(cursor);
        const auto isWanted = [&](const Variable& variable) {
            return (onlyName.empty() || variable.name == onlyName) && isVisible(variable, m_trace.places[stop.place]);
        };
        std::vector<TracedValue> values;
        for (const Declaration& declaration : m_live)
            if (declaration.frame == stop.frame && declaration.firstStop <= cursor.stop &&
                isWanted(m_trace.variables[declaration.variable]))
                values.push_back(readPrivate(declaration));
        for (const Variable& variable : m_trace.variables)
            if (variable.region != noIndex && isWanted(variable))
                values.push_back(readLocal(variable));
        std::ranges::stable_sort(values, {}, &TracedValue::line);
        return values;
    }

    TracedValue readPrivate(const Declaration& declaration)
    {
        const Variable& variable = m_trace.variables[declaration.variable];
        Snapshot memory(sizeOfArray(variable.type, variable.extents));
        const std::size_t first = m_item.frames[declaration.frame].privateWrites;
        for (std::size_t index = m_writes; index > first && memory.missing > 0; --index) {
            const PrivateWrite& write = m_item.privateWrites[index - 1];
            memory.addEarlierWrite(write.address - declaration.address, {m_trace.data.data() + write.data, write.size});
        }
        return describe(variable, memory);
    }

private:
    bool isVisible(const Variable& variable, const Place& place) const
    {
        std::uint32_t scope = place.scope;
        while (scope != noIndex && scope != variable.scope)
            scope = m_trace.scopes[scope].parent;
        return scope != noIndex && variable.line <= place.location.line;
    }

    TracedValue readLocal(const Variable& variable)
    {
        Snapshot memory(sizeOfArray(variable.type, variable.extents));
        for (std::size_t index = m_time; index > 0 && memory.missing > 0; --index)
            if (const MemoryAccess& access = m_trace.accesses[index - 1];
                access.region == variable.region && access.writes())
                memory.addEarlierWrite(access.offset, bytesWritten(m_trace, access));
        return describe(variable, memory);
    }

    TracedValue describe(const Variable& variable, const Snapshot& memory)
    {
        m_valuesLeft = mostValuesInVariable;
        TracedValue value = describe(variable.name, variable.type, variable.extents, memory, 0);
        value.line = variable.line;
        if (variable.region != noIndex)
            value.type = "local " + value.type;
        return value;
    }

    TracedValue describe(std::string name, const ElementType& type, std::span<const std::uint64_t> extents,
                         const Snapshot& memory, std::uint64_t offset)
    {
        TracedValue value{std::move(name), type.name};
        for (const std::uint64_t extent : extents)
            value.type += fmt::format("[{}]", extent);
        if (!extents.empty()) {
            const std::uint64_t stride = sizeOfArray(type, extents.subspan(1));
            for (std::uint64_t index = 0; index < extents[0] && m_valuesLeft > 0; ++index)
                value.parts.push_back(
                    describe(fmt::format("[{}]", index), type, extents.subspan(1), memory, offset + index * stride));
            value.text = '{' + joinParts(value.parts, false, value.parts.size() < extents[0]) + '}';
        } else if (type.isStruct()) {
            for (const Field& field : type.fields)
                value.parts.push_back(describe(field.name, field.type, field.extents, memory, offset + field.offset));
            value.text = '{' + joinParts(value.parts, true, false) + '}';
        } else if (type.width > 1) {
            for (const Column& column : columnsOf(type))
                value.parts.push_back(
                    describe(column.name, vectorType(type.scalar), {}, memory, offset + column.offset));
            value.text = '(' + joinParts(value.parts, false, false) + ')';
        } else {
            describeScalar(value, type, memory, offset);
        }
        return value;
    }

    void describeScalar(TracedValue& value, const ElementType& type, const Snapshot& memory, std::uint64_t offset)
    {
        m_valuesLeft -= m_valuesLeft > 0 ? 1 : 0;
        const Number number = loadScalar(type.scalar, memory.bytes.data() + offset);
        if (!memory.isSet[offset]) {
            value.text = "?";
        } else if (type.name.ends_with('*')) {
            value.text = describePointer(static_cast<std::uint64_t>(*number.toWhole()));
        } else {
            value.number = number;
            value.text = formatScalar(type.scalar, number);
        }
    }

    std::string describePointer(std::uint64_t address) const
    {
        const std::optional<Region> region = regionAround(address);
        if (!region)
            return address == 0 ? "NULL" : fmt::format("{:#x}", address);
        const auto offset = static_cast<std::int64_t>(address - region->address);
        const bool startsElement = offset % static_cast<std::int64_t>(region->type.size) == 0;
        return '&' + describeTarget(*region, offset, startsElement ? region->type.size : 1);
    }

    std::optional<Region> regionAround(std::uint64_t address) const
    {
        const std::uint64_t start = addressOf(allocationOf(address));
        if (const auto region = std::ranges::find(m_trace.regions, start, &Region::address);
            region != m_trace.regions.end())
            return *region;
        const auto found = std::ranges::find(m_live, start, &Declaration::address);
        if (found == m_live.end())
            return std::nullopt;
        const Variable& variable = m_trace.variables[found->variable];
        return Region{variable.name, AddressSpace::Private, variable.type, variable.extents, found->address};
    }

    static std::string joinParts(const std::vector<TracedValue>& parts, bool named, bool hasMore)
    {
        std::string text;
        for (const TracedValue& part : parts) {
            if (text.size() > longestValueText)
                return text + ", …";
            text += (text.empty() ? "" : ", ") + (named ? part.name + " = " : "") + part.text;
        }
        return hasMore ? text + (text.empty() ? "…" : ", …") : text;
    }

    const GroupTrace& m_trace;
    const ItemTrace& m_item;
    std::vector<CallFrame> m_stack;
    std::vector<Declaration> m_live;
    std::size_t m_writes;
    std::size_t m_time;
    std::size_t m_valuesLeft = 0;
};

/// Takes "p" off "p.x", ".x" off ".x[2]" without its dot, or "[2]" off "[2].y".
std::string_view takePathStep(std::string_view& path)
{
    if (path.starts_with('.'))
        path.remove_prefix(1);
    const std::string_view step = path.substr(0, path.find_first_of(".[", 1));
    path.remove_prefix(step.size());
    return step;
}

std::optional<TracedValue> readPath(const GroupTrace& trace, Cursor cursor, std::string_view path)
{
    std::vector<TracedValue> named = VariableReader(trace, cursor, cursor.stop).inScope(0, takePathStep(path));
    if (named.empty())
        return std::nullopt;
    TracedValue* value = &named.back(); // the innermost
    while (!path.empty()) {
        const auto part = std::ranges::find(value->parts, takePathStep(path), &TracedValue::name);
        if (part == value->parts.end())
            return std::nullopt;
        value = &*part;
    }
    return std::move(*value);
}

} // namespace

std::vector<TracedValue> variablesAt(const GroupTrace& trace, Cursor cursor, std::size_t frame)
{
    return VariableReader(trace, cursor, cursor.stop).inScope(frame);
}

std::vector<TracedValue> variablesWrittenAt(const GroupTrace& trace, Cursor cursor)
{
    const ItemTrace& item = trace.items[cursor.item];
    const std::size_t first = item.stops[cursor.stop].privateWrites;
    const std::size_t end =
        cursor.stop + 1 < item.stops.size() ? item.stops[cursor.stop + 1].privateWrites : item.privateWrites.size();
    const std::span writes = std::span(item.privateWrites).subspan(first, end - first);
    VariableReader reader(trace, cursor, cursor.stop + 1);
    std::vector<TracedValue> values;
    for (const Declaration& declaration : reader.live())
        if (std::ranges::any_of(writes, [&declaration](const PrivateWrite& write) {
                return addressOf(allocationOf(write.address)) == declaration.address;
            }))
            values.push_back(reader.readPrivate(declaration));
    return values;
}

std::vector<std::optional<TracedValue>> valueAcrossGroup(const GroupTrace& trace, Cursor cursor, std::string_view path)
{
    std::vector<std::optional<TracedValue>> values(trace.items.size());
    for (std::uint32_t item = 0; item < values.size(); ++item)
        if (const std::optional<Cursor> matching = matchingStop(trace, cursor, item))
            values[item] = readPath(trace, *matching, path);
    return values;
}

LocalContents localMemoryAt(const GroupTrace& trace, std::uint32_t region, std::uint32_t time)
{
    const Region& local = trace.regions[region];
    std::vector<std::byte> bytes(local.count() * local.type.size);
    std::vector<std::uint32_t> lastWrites(local.count(), noIndex);
    for (std::uint32_t index = 0; index < time; ++index) {
        const MemoryAccess& access = trace.accesses[index];
        if (access.region != region || !access.writes())
            continue;
        const std::span<const std::byte> written = bytesWritten(trace, access);
        for (std::uint64_t at = access.offset; at < std::min(access.offset + written.size(), bytes.size()); ++at) {
            bytes[at] = written[at - access.offset];
            lastWrites[at / local.type.size] = index;
        }
    }
    return {{local.type, local.shape.empty() ? Shape{1} : local.shape, Bytes::copyOf(bytes)}, std::move(lastWrites)};
}

} // namespace clyde
