#include "data/layout_parts.h"

#include "base/checked.h"

#include <algorithm>

namespace clyde {
namespace {

void addFieldParts(const ElementType& type, const std::string& prefix, std::uint64_t offset,
                   std::vector<LayoutPart>& parts)
{
    for (const Field& field : type.fields) {
        if (field.type.isStruct() && field.extents.empty()) {
            addFieldParts(field.type, field.name.empty() ? prefix : prefix + field.name + ".", offset + field.offset,
                          parts);
            continue;
        }
        LayoutPart part{prefix + field.name, field.type.name, offset + field.offset,
                        field.type.width * sizeOf(field.type.scalar)};
        if (!field.extents.empty()) {
            part.typeName += fmt::format("[{}]", fmt::join(field.extents, "]["));
            part.size = checkedProduct(field.extents, field.type.size).value_or(0);
        }
        parts.push_back(part);
    }
}

/// `parts` in order, with padding wherever none of them lies.
std::vector<LayoutPart> withGaps(std::vector<LayoutPart> parts, std::uint64_t size)
{
    std::ranges::stable_sort(parts, {}, &LayoutPart::offset);
    std::vector<LayoutPart> all;
    std::uint64_t end = 0;
    for (LayoutPart& part : parts) {
        if (part.offset > end)
            all.push_back({.offset = end, .size = part.offset - end});
        end = std::max(end, part.offset + part.size);
        all.push_back(std::move(part));
    }
    if (size > end)
        all.push_back({.offset = end, .size = size - end});
    return all;
}

std::vector<LayoutPart> scalarPartsOf(const ElementType& type)
{
    std::vector<LayoutPart> parts;
    for (const Column& column : columnsOf(type))
        parts.push_back({column.name.empty() ? "value" : column.name, std::string(nameOf(column.scalar)), column.offset,
                         sizeOf(column.scalar)});
    return withGaps(std::move(parts), type.size);
}

} // namespace

std::vector<LayoutPart> layoutPartsOf(const ElementType& type)
{
    if (!type.isStruct())
        return scalarPartsOf(type);
    std::vector<LayoutPart> parts;
    addFieldParts(type, "", 0, parts);
    return withGaps(std::move(parts), type.size);
}

std::uint64_t paddingOf(const ElementType& type)
{
    std::uint64_t padding = 0;
    for (const LayoutPart& part : scalarPartsOf(type))
        padding += part.isPadding() ? part.size : 0;
    return padding;
}

} // namespace clyde
