#include "plan/element_values.h"

#include "base/checked.h"
#include "base/units.h"
#include "plan/scope.h"

#include <algorithm>
#include <array>

namespace clyde {
namespace {

constexpr std::uint64_t maxListedBytes = 1 << 30;

void collectLeaves(const Value& value, std::vector<const Value*>& leaves)
{
    if (value.kind != Value::Kind::List)
        leaves.push_back(&value);
    for (const Value& item : value.items())
        collectLeaves(item, leaves);
}

std::vector<const Value*> leavesOf(const Value& value)
{
    std::vector<const Value*> leaves;
    collectLeaves(value, leaves);
    return leaves;
}

bool isTable(const Value* value)
{
    return value->kind == Value::Kind::Table;
}

Result<> checkRectangular(const Value& value, std::span<const std::uint64_t> extents)
{
    if (extents.empty() ? value.kind == Value::Kind::List : value.items().size() != extents[0])
        return failAt(value.location, "the rows of this list differ in length: expected {} here",
                      extents.empty() ? "one value" : "a list of " + formatCount(extents[0]));
    for (const Value& item : value.items())
        CLYDE_TRY(checkRectangular(item, extents.subspan(1)));
    return {};
}

/// The shape that nested lists show, where `perElement` of their values make an element.
Result<Shape> shapeOfList(const Value& list, std::size_t perElement, const std::string& what)
{
    Shape shape;
    for (const Value* level = &list; !level->items().empty(); level = level->items().data())
        shape.push_back(level->items().size());
    CLYDE_TRY(checkRectangular(list, shape));
    if (shape.back() % perElement != 0)
        return failAt(list.location, "{} do not make whole elements: {} takes {}", formatCount(shape.back(), "value"),
                      what, perElement);
    shape.back() /= perElement;
    if (perElement > 1 && shape.size() > 1 && shape.back() == 1)
        shape.pop_back();
    return shape;
}

} // namespace

ElementValues::ElementValues(const ElementType& type, const Scope& scope)
    : m_type(type), m_scope(scope), m_columns(columnsOf(type))
{
}

Result<ColumnRange> ElementValues::rangeOf(const Word& field)
{
    if (const auto known = m_ranges.find(field.text); known != m_ranges.end())
        return known->second;
    const ColumnRange range = CLYDE_TRY(locatedAt(field.location, findColumns(m_type, field.text)));
    return m_ranges[field.text] = range;
}

Result<> ElementValues::matchInto(std::vector<ColumnValue>& matches, const Value& value, const Word& field)
{
    const ColumnRange range = CLYDE_TRY(rangeOf(field));
    const std::string prefix = field.text.empty() ? "" : field.text + ".";
    for (const Value& entry : value.entries())
        CLYDE_TRY(matchInto(matches, entry, {prefix + entry.key, entry.name().location}));
    if (value.kind == Value::Kind::Table)
        return {};
    const std::vector<const Value*> leaves = leavesOf(value);
    if (std::ranges::any_of(leaves, isTable)) {
        for (std::size_t i = 0; i < value.items().size(); ++i)
            CLYDE_TRY(matchInto(matches, value.items()[i],
                                {fmt::format("{}[{}]", field.text, i), value.items()[i].location}));
        return {};
    }
    const bool isList = value.kind == Value::Kind::List;
    if (isList && leaves.size() != range.count)
        return failAt(value.location, "'{}' takes {}, not {}", field.text.empty() ? m_type.name : field.text,
                      formatCount(range.count, "value"), leaves.size());
    for (std::size_t i = 0; i < range.count; ++i)
        matches.push_back({range.first + i, leaves[isList ? i : 0]});
    return {};
}

Result<std::vector<ColumnValue>> ElementValues::match(const Value& value, const std::string& field)
{
    std::vector<ColumnValue> matches;
    CLYDE_TRY(matchInto(matches, value, {field, value.location}));
    return matches;
}

Result<Number> ElementValues::numberFor(const ColumnValue& given) const
{
    const Number number = CLYDE_TRY(evaluate(*given.value, m_scope));
    std::array<std::byte, sizeof(double)> trial{};
    CLYDE_TRY(locatedAt(given.value->location, storeScalar(m_columns[given.column].scalar, number, trial.data())));
    return number;
}

Result<> ElementValues::store(const ColumnValue& given, std::byte* element) const
{
    const Column& column = m_columns[given.column];
    const Number number = CLYDE_TRY(evaluate(*given.value, m_scope));
    return locatedAt(given.value->location, storeScalar(column.scalar, number, element + column.offset));
}

Result<Array> ElementValues::readList(const Value& list, const std::optional<Shape>& shape, const Word& field)
{
    const ColumnRange range = CLYDE_TRY(rangeOf(field));
    const std::vector<const Value*> leaves = leavesOf(list);
    if (leaves.empty())
        return failAt(list.location, "'values' is empty");
    const bool hasTables = std::ranges::any_of(leaves, isTable);
    const bool hasStructRows =
        !hasTables && m_type.isStruct() && field.text.empty() && list.items()[0].kind == Value::Kind::List;
    const std::string& what = field.text.empty() ? m_type.name : field.text;

    Array array{m_type, {list.items().size()}};
    if (!hasStructRows)
        array.shape = CLYDE_TRY(shapeOfList(list, hasTables ? 1 : range.count, what));
    if (shape && checkedProduct(*shape) != array.count())
        return failAt(list.location, "'values' gives {} of {}, but the shape {} holds {}",
                      formatCount(array.count(), "element"), what, formatSizes(*shape),
                      formatCount(checkedProduct(*shape).value_or(0)));
    array.shape = shape.value_or(array.shape);
    if (checkedProduct(array.shape, m_type.size).value_or(UINT64_MAX) > maxListedBytes)
        return failAt(list.location, "'values' may fill at most {}: use 'file'", formatBytes(maxListedBytes));

    std::vector<std::byte> bytes(array.byteSize());
    for (std::uint64_t index = 0, count = array.count(); index < count; ++index) {
        std::vector<ColumnValue> matches;
        if (hasTables || hasStructRows)
            matches = CLYDE_TRY(match(hasTables ? *leaves[index] : list.items()[index], field.text));
        else
            for (std::size_t i = 0; i < range.count; ++i)
                matches.push_back({range.first + i, leaves[index * range.count + i]});
        for (const ColumnValue& given : matches)
            CLYDE_TRY(store(given, &bytes[index * m_type.size]));
    }
    array.stored = Bytes::copyOf(bytes);
    return array;
}

} // namespace clyde
