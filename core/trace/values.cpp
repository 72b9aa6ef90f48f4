#include "trace/values.h"

#include "trace/addresses.h"
#include "trace/stepping.h"

#include "base/text.h"
#include "source/c_tokens.h"
#include <algorithm>
#include <numeric>

namespace clyde {
namespace {

constexpr std::size_t longestValueText = 96;

/// A variable's memory, and which of its bytes had been written.
struct Snapshot {
    explicit Snapshot(std::uint64_t size) : bytes(size), isSet(size), missing(size) {}

    /// Takes the bytes that no later write has given.
    void addEarlierWrite(std::int64_t offset, std::span<const std::byte> data)
    {
        for (std::int64_t at = std::max<std::int64_t>(offset, 0);
             at < std::min(offset + std::ssize(data), std::ssize(bytes)); ++at)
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

/// "float" for "const global float*".
std::string pointeeNameOf(std::string_view pointer)
{
    std::string name;
    for (const Token& word : tokenize(pointer))
        if (!isAmong(replaceAll(word.text, "__", ""),
                     {"*", "const", "volatile", "restrict", "global", "constant", "local", "private", "generic"}))
            name += (name.empty() ? "" : " ") + std::string(word.text);
    return name;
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
        return describe(m_trace.variables[declaration.variable], memoryOf(declaration));
    }

    Result<TracedValue> readPointee(const TracedValue& pointer, std::int64_t index)
    {
        const std::optional<Region> region = regionAround(*pointer.address);
        if (!region || region->isImage)
            return fail("{} points to no buffer or array", pointer.name);
        const ElementType type = builtinType(pointeeNameOf(pointer.type)).value_or(region->type);
        const Int128 offset = std::int64_t(*pointer.address - region->address) + Int128(index) * type.size;
        if (offset < 0 || offset + type.size > region->count() * region->type.size)
            return fail("{}[{}] is out of bounds", pointer.name, index);
        m_valuesLeft = mostValuesInVariable;
        if (const auto own = std::ranges::find(m_live, region->address, &Declaration::address); own != m_live.end())
            return describe({}, type, {}, memoryOf(*own), std::uint64_t(offset));
        const Snapshot memory = memoryOf(*region, std::int64_t(offset), type.size);
        if (memory.missing == type.size && region->space != AddressSpace::Local)
            return fail("not known: this work-group does not read {}",
                        describeTarget(*region, std::int64_t(offset), type.size));
        return describe({}, type, {}, memory, 0);
    }

private:
    Snapshot memoryOf(const Declaration& declaration) const
    {
        const Variable& variable = m_trace.variables[declaration.variable];
        Snapshot memory(sizeOfArray(variable.type, variable.extents));
        const std::size_t first = m_item.frames[declaration.frame].privateWrites;
        for (std::size_t index = m_writes; index > first && memory.missing > 0; --index) {
            const PrivateWrite& write = m_item.privateWrites[index - 1];
            memory.addEarlierWrite(std::int64_t(write.address - declaration.address),
                                   {m_trace.data.data() + write.data, write.size});
        }
        return memory;
    }

    /// Local memory holds what was written. Other memory also holds what was read, or will be before it is written.
    Snapshot memoryOf(const Region& region, std::int64_t offset, std::uint64_t size) const
    {
        Snapshot memory(size);
        const bool trustsReads = region.space != AddressSpace::Local;
        const auto concerns = [&](const MemoryAccess& access) {
            return access.region != noIndex && m_trace.regions[access.region].address == region.address &&
                   access.overlaps(offset, size);
        };
        for (std::size_t index = m_time; index > 0 && memory.missing > 0; --index)
            if (const MemoryAccess& access = m_trace.accesses[index - 1];
                concerns(access) && (access.writes() || trustsReads))
                memory.addEarlierWrite(access.offset - offset, bytesWritten(m_trace, access));
        for (std::size_t index = m_time; trustsReads && index < m_trace.accesses.size() && memory.missing > 0;
             ++index) {
            const MemoryAccess& access = m_trace.accesses[index];
            if (concerns(access) && access.reads())
                memory.addEarlierWrite(access.offset - offset, bytesRead(m_trace, access));
            if (concerns(access) && access.writes())
                break;
        }
        return memory;
    }

    bool isVisible(const Variable& variable, const Place& place) const
    {
        std::uint32_t scope = place.scope;
        while (scope != noIndex && scope != variable.scope)
            scope = m_trace.scopes[scope].parent;
        return scope != noIndex && variable.line <= place.location.line;
    }

    TracedValue readLocal(const Variable& variable)
    {
        return describe(variable,
                        memoryOf(m_trace.regions[variable.region], 0, sizeOfArray(variable.type, variable.extents)));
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
            value.address = static_cast<std::uint64_t>(*number.toWhole());
            value.text = describePointer(*value.address);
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

std::optional<TracedValue> variableAt(const GroupTrace& trace, Cursor cursor, std::size_t frame, std::string_view name)
{
    std::vector<TracedValue> named = VariableReader(trace, cursor, cursor.stop).inScope(frame, name);
    return named.empty() ? std::nullopt : std::optional(std::move(named.back()));
}

Result<TracedValue> pointeeAt(const GroupTrace& trace, Cursor cursor, const TracedValue& pointer, std::int64_t index)
{
    return VariableReader(trace, cursor, cursor.stop).readPointee(pointer, index);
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
