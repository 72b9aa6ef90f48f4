#pragma once

#include "simulator/machine/site.h"

namespace clyde::sim {

/// Combines two values of a type, each given and returned as its bits.
std::uint64_t combine(Operation operation, Scalar scalar, std::uint64_t first, std::uint64_t second);

} // namespace clyde::sim
