#pragma once

#include "data/compare.h"
#include "data/pixel_layout.h"

#include <optional>
#include <string>

namespace clyde::html {

constexpr std::uint64_t longestPictureSide = 1024;

/// An array as a picture, a table or a plot, whichever suits it. A picture shows where it differs from `missed`.
std::string figuresOf(std::string_view name, const Array& array, const PixelLayout& layout,
                      const std::optional<Reference>& missed);

} // namespace clyde::html
