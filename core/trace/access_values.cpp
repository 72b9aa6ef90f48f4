#include "trace/values.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace clyde {
namespace {

constexpr std::size_t mostScalarsShown = 16;

/// The scalars that lie wholly within some bytes of an array, with offsets from the first of those bytes.
std::vector<Column> scalarsWithin(const ElementType& type, std::uint64_t offset, std::uint64_t size)
{
    const std::vector<Column> columns = columnsOf(type);
    std::vector<Column> within;
    for (std::uint64_t element = offset - offset % type.size; element < offset + size; element += type.size)
        for (const Column& column : columns)
            if (const std::uint64_t at = element + column.offset;
                at >= offset && at + sizeOf(column.scalar) <= offset + size)
                within.push_back({{}, at - offset, column.scalar});
    return within;
}

std::string nameElement(const Region& region, std::int64_t element)
{
    const bool exists = element >= 0 && static_cast<std::uint64_t>(element) < region.count();
    if (!exists)
        return fmt::format("{}[{}]", region.name, element);
    if (region.shape.empty())
        return region.name;
    return fmt::format("{}[{}]", region.name, fmt::join(coordinatesOf(region.shape, element), ", "));
}

/// The path of the smallest part of an element that holds these bytes: ".colour.x", or "" for all of it.
std::string namePart(const ElementType& type, std::uint64_t offset, std::uint64_t size)
{
    std::optional<std::string> common;
    std::size_t touched = 0;
    const std::vector<Column> columns = columnsOf(type);
    for (const Column& column : columns) {
        if (column.offset >= offset + size || column.offset + sizeOf(column.scalar) <= offset)
            continue;
        ++touched;
        if (!common)
            common = column.name;
        while (!common->empty() && !(column.name + '.').starts_with(*common + '.') &&
               !column.name.starts_with(*common + '[')) {
            const std::size_t last = common->find_last_of(".[");
            common->resize(last == std::string::npos ? 0 : last);
        }
    }
    return !common || common->empty() || touched == columns.size() ? "" : '.' + *common;
}

} // namespace

std::span<const std::byte> bytesRead(const GroupTrace& trace, const MemoryAccess& access)
{
    return {trace.data.data() + access.data, access.isValid ? access.size : 0};
}

std::span<const std::byte> bytesWritten(const GroupTrace& trace, const MemoryAccess& access)
{
    const std::span<const std::byte> first = bytesRead(trace, access);
    return {first.data() + (access.kind == MemoryAccess::Kind::Atomic ? first.size() : 0), first.size()};
}

std::string describeTarget(const Region& region, std::int64_t offset, std::uint64_t size)
{
    const std::int64_t first = region.elementAt(offset);
    const std::int64_t last = region.elementAt(offset + static_cast<std::int64_t>(size) - 1);
    if (first == last)
        return nameElement(region, first) + namePart(region.type, offset - first * region.type.size, size);
    if (region.shape.size() > 1)
        return nameElement(region, first) + " to " + nameElement(region, last);
    return fmt::format("{}[{}..{}]", region.name, first, last);
}

std::string describeValue(const Region& region, std::int64_t offset, std::span<const std::byte> bytes)
{
    const std::vector<Column> scalars = scalarsWithin(region.type, offset, bytes.size());
    if (scalars.empty()) {
        const std::span raw(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                            std::min(bytes.size(), mostScalarsShown));
        return fmt::format("bytes {:02x}", fmt::join(raw, " "));
    }
    std::vector<std::string> texts;
    for (const Column& scalar : std::span(scalars).first(std::min(scalars.size(), mostScalarsShown)))
        texts.push_back(formatScalar(scalar.scalar, loadScalar(scalar.scalar, bytes.data() + scalar.offset)));
    if (scalars.size() > texts.size())
        texts.emplace_back("…");
    return texts.size() == 1 ? texts.front() : fmt::format("({})", fmt::join(texts, ", "));
}

std::string describeTarget(const GroupTrace& trace, const MemoryAccess& access)
{
    return access.region == noIndex ? "memory that does not exist"
                                    : describeTarget(trace.regions[access.region], access.offset, access.size);
}

std::string describeValue(const GroupTrace& trace, const MemoryAccess& access)
{
    if (!access.isValid)
        return "out of bounds";
    const Region& region = trace.regions[access.region];
    const std::string first = describeValue(region, access.offset, bytesRead(trace, access));
    return access.kind == MemoryAccess::Kind::Atomic
               ? first + " → " + describeValue(region, access.offset, bytesWritten(trace, access))
               : first;
}

bool valuesAgree(const ElementType& type, std::int64_t offset, std::span<const std::byte> first,
                 std::span<const std::byte> second)
{
    if (std::ranges::equal(first, second))
        return true;
    const std::vector<Column> scalars = scalarsWithin(type, offset, first.size());
    return !scalars.empty() && std::ranges::all_of(scalars, [&](const Column& column) {
        const Tolerance rounding{.absolute = 1e-5, .relative = 1e-4, .ulps = 4};
        return matches(column.scalar, loadScalar(column.scalar, first.data() + column.offset),
                       loadScalar(column.scalar, second.data() + column.offset), rounding);
    });
}

} // namespace clyde
