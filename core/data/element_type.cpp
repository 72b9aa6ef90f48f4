#include "data/element_type.h"

#include "base/text.h"
#include "data/native.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace clyde {
namespace {

constexpr std::array<std::string_view, 12> scalarNames = {"bool", "char", "uchar", "short", "ushort", "int",
                                                          "uint", "long", "ulong", "half",  "float",  "double"};
constexpr std::array<std::uint8_t, 12> scalarSizes = {1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};

std::string joinPath(const std::string& path, const std::string& name)
{
    return path.empty() || name.empty() ? path + name : path + "." + name;
}

std::string componentName(int index, int width)
{
    if (width == 1)
        return {};
    return width <= 4 ? std::string(1, "xyzw"[index]) : fmt::format("s{:x}", index);
}

void addColumns(const ElementType& type, std::span<const std::uint64_t> extents, const std::string& path,
                std::uint64_t offset, std::vector<Column>& columns)
{
    if (!extents.empty()) {
        std::uint64_t stride = type.size;
        for (const std::uint64_t extent : extents.subspan(1))
            stride *= extent;
        for (std::uint64_t i = 0; i < extents[0]; ++i)
            addColumns(type, extents.subspan(1), fmt::format("{}[{}]", path, i), offset + i * stride, columns);
    } else if (type.isStruct()) {
        for (const Field& field : type.fields)
            addColumns(field.type, field.extents, joinPath(path, field.name), offset + field.offset, columns);
    } else {
        for (int i = 0; i < type.width; ++i)
            columns.push_back(
                {joinPath(path, componentName(i, type.width)), offset + i * sizeOf(type.scalar), type.scalar});
    }
}

bool isInside(std::string_view column, std::string_view path)
{
    return column.starts_with(path) &&
           (column.size() == path.size() || column[path.size()] == '.' || column[path.size()] == '[');
}

/// "unsigned long int" is "ulong".
std::string openClSpelling(std::string_view name)
{
    std::string text(trimmed(name));
    if (text.ends_with("short int") || text.ends_with("long int"))
        text.resize(text.size() - 4);
    if (text == "unsigned" || text == "signed")
        text += " int";
    if (text.starts_with("unsigned "))
        return "u" + text.substr(9);
    return text.starts_with("signed ") ? text.substr(7) : text;
}

Result<> storeReal(Scalar scalar, const Number& value, std::byte* to)
{
    const double real = value.toDouble();
    std::array<std::byte, 8> bytes{};
    if (scalar == Scalar::Half)
        storeAs(halfFrom(real), bytes.data());
    else if (scalar == Scalar::Float)
        storeAs(static_cast<float>(real), bytes.data());
    else
        storeAs(real, bytes.data());
    if (std::isfinite(real) && std::isinf(loadScalar(scalar, bytes.data()).toDouble()))
        return fail("{} does not fit in {}, whose largest value is {}", value.toString(), nameOf(scalar),
                    scalar == Scalar::Half ? "65504" : "3.4028235e+38");
    std::memcpy(to, bytes.data(), sizeOf(scalar));
    return {};
}

} // namespace

std::size_t sizeOf(Scalar scalar)
{
    return scalarSizes[static_cast<std::size_t>(scalar)];
}

std::string_view nameOf(Scalar scalar)
{
    return scalarNames[static_cast<std::size_t>(scalar)];
}

bool isFloating(Scalar scalar)
{
    return scalar >= Scalar::Half;
}

std::pair<Int128, Int128> integerLimits(Scalar scalar)
{
    if (scalar == Scalar::Bool)
        return {0, 1};
    const Int128 values = Int128(1) << (8 * sizeOf(scalar));
    if (nameOf(scalar).starts_with('u'))
        return {0, values - 1};
    return {-values / 2, values / 2 - 1};
}

Number loadScalar(Scalar scalar, const std::byte* from)
{
    if (scalar == Scalar::Half)
        return halfToFloat(loadAs<std::uint16_t>(from));
    return withNativeType(scalar, [from]<typename T>(T) { return Number(loadAs<T>(from)); });
}

Result<> storeScalar(Scalar scalar, const Number& value, std::byte* to)
{
    if (isFloating(scalar))
        return storeReal(scalar, value, to);
    const auto whole = value.toWhole();
    if (!whole && !(std::fabs(value.toDouble()) > 0x1p64))
        return fail("{} is not a whole number, which {} needs", value.toString(), nameOf(scalar));
    const auto [low, high] = integerLimits(scalar);
    if (!whole || *whole < low || *whole > high)
        return fail("{} does not fit in {}, which holds {} to {}", value.toString(), nameOf(scalar), low, high);
    withNativeType(scalar, [&]<typename T>(T) { storeAs(static_cast<T>(*whole), to); });
    return {};
}

std::string formatScalar(Scalar scalar, const Number& value)
{
    const double real = value.toDouble();
    if (value.isInteger() || !std::isfinite(real))
        return value.toString();
    if (scalar == Scalar::Float)
        return fmt::format("{}", static_cast<float>(real));
    if (scalar == Scalar::Half && std::trunc(real) != real)
        for (int digits = 1; digits <= 5; ++digits)
            if (const auto shorter = Number::parse(fmt::format("{:.{}g}", real, digits));
                shorter && halfFrom(shorter->toDouble()) == halfFrom(real))
                return fmt::format("{}", shorter->toDouble());
    return fmt::format("{}", real);
}

ElementType vectorType(Scalar scalar, int width)
{
    const std::uint64_t size = sizeOf(scalar) * (width == 3 ? 4 : width);
    return {std::string(nameOf(scalar)) + (width > 1 ? std::to_string(width) : ""), scalar, width, size, size};
}

std::optional<ElementType> builtinType(std::string_view name)
{
    const std::string text = openClSpelling(name);
    for (std::size_t i = 0; i < scalarNames.size(); ++i) {
        const auto scalar = static_cast<Scalar>(i);
        if (!text.starts_with(scalarNames[i]))
            continue;
        for (const int width : {1, 2, 3, 4, 8, 16})
            if (ElementType type = vectorType(scalar, width);
                type.name == text && (width == 1 || scalar != Scalar::Bool))
                return type;
    }
    return std::nullopt;
}

std::vector<Column> columnsOf(const ElementType& type)
{
    std::vector<Column> columns;
    addColumns(type, {}, "", 0, columns);
    return columns;
}

Result<ColumnRange> findColumns(const ElementType& type, std::string_view path)
{
    const std::vector<Column> columns = columnsOf(type);
    const auto wanted = [path](const Column& column) { return path.empty() || isInside(column.name, path); };
    const auto first = std::ranges::find_if(columns, wanted);
    if (first != columns.end())
        return ColumnRange{static_cast<std::size_t>(first - columns.begin()),
                           static_cast<std::size_t>(std::find_if_not(first, columns.end(), wanted) - first)};

    std::vector<std::string> names;
    for (const Field& field : type.fields)
        names.push_back(field.name);
    for (const Column& column : columns)
        if (!column.name.empty())
            names.push_back(column.name);
    const std::string missing =
        fmt::format("{} has no {} '{}'", type.name, type.isStruct() ? "field" : "component", path);
    if (const auto nearest = nearestName(path, names))
        return fail("{}; did you mean '{}'?", missing, *nearest);
    return fail("{}", missing);
}

} // namespace clyde
