#pragma once

#include "simulator/machine/launch_observer.h"
#include "simulator/machine/named_object.h"

namespace clyde::sim {

/// It has no name if the allocation is the null pointer's, or does not exist.
NamedObject nameObject(std::uint32_t allocation, const KernelLaunch& launch, const LaunchObserver& observer);

} // namespace clyde::sim
