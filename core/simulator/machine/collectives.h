#pragma once

#include "simulator/machine/worker.h"

namespace clyde::sim {

/// Replaces the payload of each work-item in `present`, which all wait at one site, with its result.
/// Lanes count from the work-item `first`.
void computeCollective(Worker& worker, std::span<const std::uint32_t> present, std::uint32_t first);

} // namespace clyde::sim
