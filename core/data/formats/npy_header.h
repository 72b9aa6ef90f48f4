#pragma once

#include "data/array.h"

#include <string>
#include <string_view>
#include <vector>

namespace clyde {

struct NpyColumn : Column {
    bool bigEndian = false;
};

/// What a .npy file says about its data. A complex number is two columns.
struct NpyHeader {
    Shape shape;
    bool fortranOrder = false;
    bool structured = false;
    std::vector<NpyColumn> columns;
    std::uint64_t recordSize = 0;
    std::uint64_t dataOffset = 0;
};

Result<NpyHeader> parseNpyHeader(std::string_view file);

/// The header for the array's columns without padding: vectors as a last axis, structs as structured types.
std::string npyHeaderOf(const Array& array);

} // namespace clyde
