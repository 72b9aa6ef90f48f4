#pragma once

#include "simulator/machine/worker.h"

// The checks of an access inside its allocation that need no memory of what happened before.

namespace clyde::sim {

void reportMisaligned(Worker& worker, const MemoryEvent& event);
/// For an access that the experiment's `access` forbids, or a write to constant memory.
void reportForbidden(Worker& worker, const MemoryEvent& event, Access allowed);

} // namespace clyde::sim
