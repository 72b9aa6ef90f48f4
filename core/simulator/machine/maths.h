#pragma once

#include "data/element_type.h"

#include <cstdint>
#include <string_view>

// The mathematics that compiled code calls. The C library works it out in double, whatever the kernel's type.

namespace clyde::sim {

/// Functions of one argument ignore the second.
using MathsFunction = double (*)(double, double);

/// The built-in function of this name, or null. For what one writes through its pointer, add ".second" to its name.
MathsFunction findMathsFunction(std::string_view name);

/// In the order of cl_half_rounding_mode.
enum class Rounding : std::uint32_t { ToNearest, ToZero, Up, Down };

/// Rounds a Long, ULong or Double, given as its bits, to a floating type. A double holds the result exactly.
double roundToFloating(std::uint64_t bits, Scalar from, Scalar to, Rounding rounding);

} // namespace clyde::sim
