#pragma once

#include "device/kernel_body.h"
#include "simulator/compiler/program.h"

namespace clyde::sim {

/// A kernel that is too large, or recursive, has only its name, as do those that are not `wanted`.
KernelBodies readBodies(const Program& program, const std::vector<std::string>& wanted);

} // namespace clyde::sim
