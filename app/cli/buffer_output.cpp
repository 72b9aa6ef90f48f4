#include "cli/buffer_output.h"

#include "base/checked.h"
#include "base/units.h"

#include <fmt/compile.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstring>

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

using TextBuffer = fmt::memory_buffer;

void append(TextBuffer& text, std::string_view more)
{
    text.append(more.data(), more.data() + more.size());
}

/// Floats and integers, which large buffers hold, take no detour through strings or JSON values.
void appendScalar(TextBuffer& text, Scalar scalar, const std::byte* from, bool asJson)
{
    if (float real = 0; scalar == Scalar::Float) {
        std::memcpy(&real, from, sizeof real);
        if (std::isfinite(real)) {
            const bool isWhole = asJson && std::trunc(real) == real;
            if (!isWhole)
                fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), real);
            else if (std::fabs(real) < 1e15F)
                fmt::format_to(fmt::appender(text), FMT_COMPILE("{}{}.0"), std::signbit(real) ? "-" : "",
                               std::int64_t(std::fabs(real)));
            else
                append(text, Number(double(real)).toString());
            return;
        }
    }
    const Number value = loadScalar(scalar, from);
    if (value.isInteger())
        fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), value.toWhole().value_or(0));
    else if (asJson && (scalar != Scalar::Double || !std::isfinite(value.toDouble())))
        append(text, scalarToJson(scalar, value).dump());
    else
        append(text, asJson ? value.toString() : formatScalar(scalar, value));
}

/// Has `write` add each element to a text, which goes to `sink` in pieces.
template <typename Write>
void streamElements(const Array& array, const ByteSink& sink, Write write)
{
    constexpr std::uint64_t elementsAtOnce = 4096;
    std::vector<std::byte> scratch;
    TextBuffer text;
    for (std::uint64_t first = 0, total = array.count(); first < total; first += elementsAtOnce) {
        const std::uint64_t count = std::min(elementsAtOnce, total - first);
        const std::span<const std::byte> bytes = array.read(first, count, scratch);
        for (std::uint64_t index = 0; index < count; ++index)
            write(text, first + index, &bytes[index * array.type.size]);
        sink({text.data(), text.size()});
        text.clear();
    }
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

void streamValuesAsJson(const Array& array, const ByteSink& sink)
{
    const std::vector<Column> columns = columnsOf(array.type);
    sink("[");
    streamElements(array, sink, [&](TextBuffer& text, std::uint64_t index, const std::byte* element) {
        if (array.type.isStruct())
            return append(text, (index == 0 ? "" : ",") + elementToJson(array.type, {}, element).dump());
        for (const Column& column : columns) {
            if (index > 0 || column.offset > 0)
                text.push_back(',');
            appendScalar(text, column.scalar, element + column.offset, true);
        }
    });
    sink("]");
}

void streamValuesAsText(const std::string& name, const Array& array, const ByteSink& sink)
{
    const std::vector<Column> columns = columnsOf(array.type);
    const std::uint64_t perLine =
        array.shape.size() > 1 ? array.shape.back() : std::max<std::size_t>(8 / columns.size(), 1);
    streamElements(array, sink, [&](TextBuffer& text, std::uint64_t index, const std::byte* element) {
        if (index % perLine == 0)
            fmt::format_to(fmt::appender(text), "{}{}[{}]:", index == 0 ? "" : "\n", name,
                           fmt::join(coordinatesOf(array.shape, index), ", "));
        text.push_back(' ');
        for (const Column& column : columns) {
            if (columns.size() > 1)
                append(text, &column == &columns.front() ? "(" : ", ");
            if (array.type.isStruct())
                append(text, column.name + " = ");
            appendScalar(text, column.scalar, element + column.offset, false);
        }
        if (columns.size() > 1)
            text.push_back(')');
    });
    sink("\n");
}

} // namespace clyde
