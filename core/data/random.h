#pragma once

#include "data/array.h"

#include <cstdint>
#include <string_view>

namespace clyde {

/// The RandomFill::key of a buffer: the same on every machine, and different for each name and seed.
std::uint64_t randomKey(std::string_view bufferName, std::uint64_t seed);

/// Writes the values that `fill` gives one column of elements [first, first + count), side by side.
void generateRandom(const RandomFill& fill, std::size_t column, Scalar scalar, std::uint64_t first, std::uint64_t count,
                    std::byte* to);

} // namespace clyde
