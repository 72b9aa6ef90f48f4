#pragma once

#include "data/element_type.h"

#include <string>
#include <vector>

namespace clyde {

/// A field, an array of fields, a component or a gap inside an element.
struct LayoutPart {
    std::string name;     ///< its path; empty for padding
    std::string typeName; ///< "float3[2]"
    std::uint64_t offset = 0;
    std::uint64_t size = 0;

    bool isPadding() const { return name.empty(); }
};

/// The parts of a vector or struct, by offset, with nested structs opened.
std::vector<LayoutPart> layoutPartsOf(const ElementType& type);

/// Bytes of an element that belong to no column.
std::uint64_t paddingOf(const ElementType& type);

} // namespace clyde
