#pragma once

// The two things that Clyde needs of Oclgrind and that its plugin interface does not offer.

#include "tracing/oclgrind.h"

namespace clyde {

/// Removes the plugins that every context starts with. They format a long message for each repeat of a fault.
void removeBuiltinPlugins(oclgrind::Context& context);

/// The work-groups that a launch will run, in order. Change them only during kernelBegin().
std::vector<oclgrind::Size3>& groupsToRun(const oclgrind::KernelInvocation& invocation);

} // namespace clyde
