#pragma once

#include "data/array.h"
#include "support/test.h"

#include <string>
#include <vector>

namespace clyde::test {

inline ElementType typeNamed(std::string_view name)
{
    if (name != "Body")
        return builtinType(name).value_or(ElementType{.name = "unknown"});
    // struct { char flag; float3 pos; int id; }
    return {.name = "Body",
            .size = 48,
            .alignment = 16,
            .fields = {{"flag", 0, {}, vectorType(Scalar::Char)},
                       {"pos", 16, {}, vectorType(Scalar::Float, 3)},
                       {"id", 32, {}, vectorType(Scalar::Int)}}};
}

/// From a flat list of its scalars.
inline Array arrayOf(std::string_view typeName, const std::vector<Number>& scalars, const Shape& shape = {})
{
    const ElementType type = typeNamed(typeName);
    const std::vector<Column> columns = columnsOf(type);
    std::vector<std::byte> bytes(scalars.size() / columns.size() * type.size);
    for (std::size_t i = 0; i < scalars.size(); ++i) {
        const Column& column = columns[i % columns.size()];
        if (!storeScalar(column.scalar, scalars[i], &bytes[i / columns.size() * type.size + column.offset]))
            qFatal("a value does not fit its column");
    }
    return {type, shape.empty() ? Shape{scalars.size() / columns.size()} : shape, Bytes::copyOf(bytes)};
}

inline Array randomArray(std::string_view typeName, const Shape& shape, Number low, Number high, std::uint64_t key = 1)
{
    const ElementType type = typeNamed(typeName);
    return {type, shape, {}, {RandomFill{{0, columnsOf(type).size()}, low, high, key}}};
}

/// "[2, 2] 1 2 3 4"
inline QString textOf(const Array& array)
{
    std::string text = fmt::format("[{}]", fmt::join(array.shape, ", "));
    for (std::uint64_t i = 0; i < array.count(); ++i)
        for (const Column& column : columnsOf(array.type))
            text += " " + formatScalar(column.scalar, array.valueAt(i, column));
    return QString::fromStdString(text);
}

} // namespace clyde::test
