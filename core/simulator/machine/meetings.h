#pragma once

#include "simulator/machine/worker.h"

// What happens at a barrier or a collective function, once no work-item that could join is still running.

namespace clyde::sim {

/// Negative if the first is further behind; 0 if they wait at one site, through the same calls, on the same passes.
int comparePaths(const Waiter& one, const Waiter& other);

/// `present` wait at one site, on one path. Their sub-group is the work-items [first, end).
void meetInSubGroup(Worker& worker, std::span<const std::uint32_t> present, std::uint32_t first, std::uint32_t end);
/// `present` are all that have not ended. They go on whether or not they wait at the same site.
void meetInGroup(Worker& worker, std::span<const std::uint32_t> present);

} // namespace clyde::sim
