#include "cli/buffer_output.h"

#include "base/checked.h"
#include "base/units.h"

#include <fmt/ranges.h>

#include <cmath>

namespace clyde {
namespace {

/// With the digits that the type has: 0.1f is 0.1.
JsonValue scalarToJson(Scalar scalar, const Number& value)
{
    const bool isShort = (scalar == Scalar::Float || scalar == Scalar::Half) && !value.toWhole();
    return numberToJson(isShort ? Number::parse(formatScalar(scalar, value)).value_or(value) : value);
}

/// The precision at which to show a value that may come from any column.
Scalar commonScalar(const ElementType& type)
{
    const std::vector<Column> columns = columnsOf(type);
    const auto isLikeFirst = [&columns](const Column& column) { return column.scalar == columns.front().scalar; };
    return std::ranges::all_of(columns, isLikeFirst) ? columns.front().scalar : Scalar::Double;
}

void appendComponents(JsonValue& list, const ElementType& type, const std::byte* element)
{
    for (int component = 0; component < type.width; ++component)
        list.push_back(scalarToJson(type.scalar, loadScalar(type.scalar, element + component * sizeOf(type.scalar))));
}

JsonValue elementToJson(const ElementType& type, std::span<const std::uint64_t> extents, const std::byte* bytes)
{
    JsonValue json;
    if (!extents.empty()) {
        const std::uint64_t stride = *checkedProduct(extents.subspan(1), type.size);
        for (std::uint64_t index = 0; index < extents.front(); ++index)
            json.push_back(elementToJson(type, extents.subspan(1), bytes + index * stride));
    } else if (type.isStruct()) {
        for (const Field& field : type.fields)
            json[field.name] = elementToJson(field.type, field.extents, bytes + field.offset);
    } else {
        appendComponents(json, type, bytes);
        return type.width == 1 ? json.front() : json;
    }
    return json;
}

std::string elementToText(const ElementType& type, const std::vector<Column>& columns, const std::byte* bytes)
{
    std::string text;
    for (const Column& column : columns)
        text += fmt::format("{}{}{}", text.empty() ? "" : ", ", type.isStruct() ? column.name + " = " : "",
                            formatScalar(column.scalar, loadScalar(column.scalar, bytes + column.offset)));
    return columns.size() == 1 ? text : '(' + text + ')';
}

} // namespace

JsonValue numberToJson(const Number& number)
{
    if (const auto whole = number.toWhole(); number.isInteger())
        return *whole < 0 ? JsonValue(std::int64_t(*whole)) : JsonValue(std::uint64_t(*whole));
    return std::isfinite(number.toDouble()) ? JsonValue(number.toDouble()) : JsonValue(number.toString());
}

JsonValue summaryToJson(const Array& declared, const Statistics& statistics)
{
    const Scalar scalar = commonScalar(declared.type);
    return {{"type", declared.type.name},
            {"shape", declared.shape},
            {"min", scalarToJson(scalar, statistics.min)},
            {"max", scalarToJson(scalar, statistics.max)},
            {"mean", numberToJson(statistics.mean)},
            {"nan_count", statistics.nanCount}};
}

std::string summaryToText(const Array& declared, const Statistics& statistics)
{
    const auto shortText = [](const Number& n) {
        return n.isInteger() ? n.toString() : fmt::format("{:.6g}", n.toDouble());
    };
    return fmt::format("{:<20} min {}  max {}  mean {}{}",
                       fmt::format("{}[{}]", declared.type.name, fmt::join(declared.shape, ", ")),
                       shortText(statistics.min), shortText(statistics.max), shortText(statistics.mean),
                       statistics.nanCount > 0 ? "  NaN " + formatCount(statistics.nanCount) : "");
}

JsonValue valuesToJson(const Array& array)
{
    std::vector<std::byte> scratch;
    const std::span<const std::byte> bytes = array.read(0, array.count(), scratch);
    JsonValue list = JsonValue::array();
    for (std::size_t offset = 0; offset < bytes.size(); offset += array.type.size) {
        if (array.type.isStruct())
            list.push_back(elementToJson(array.type, {}, &bytes[offset]));
        else
            appendComponents(list, array.type, &bytes[offset]);
    }
    return list;
}

std::string valuesToText(const std::string& name, const Array& array)
{
    const std::vector<Column> columns = columnsOf(array.type);
    const std::uint64_t count = array.count();
    const std::uint64_t perLine =
        array.shape.size() > 1 ? array.shape.back() : std::max<std::size_t>(8 / columns.size(), 1);
    std::vector<std::byte> scratch;
    const std::span<const std::byte> bytes = array.read(0, count, scratch);
    std::string text;
    for (std::uint64_t index = 0; index < count; ++index) {
        if (index % perLine == 0)
            text += fmt::format("{}{}[{}]:", index == 0 ? "" : "\n", name,
                                fmt::join(coordinatesOf(array.shape, index), ", "));
        text += ' ' + elementToText(array.type, columns, &bytes[index * array.type.size]);
    }
    return text + '\n';
}

} // namespace clyde
