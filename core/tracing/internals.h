#pragma once

// What Clyde needs of Oclgrind and its plugin interface does not offer.

#include "tracing/oclgrind.h"

namespace clyde {

/// Removes the plugins that every context starts with. They format a long message for each repeat of a fault.
void removeBuiltinPlugins(oclgrind::Context& context);

/// The work-groups that a launch will run, in order. Those not yet begun may be changed in kernelBegin(), or
/// between groups where they run on one thread.
std::vector<oclgrind::Size3>& groupsToRun(const oclgrind::KernelInvocation& invocation);

/// Ends a work-item that is ready to go on, from within instructionExecuted().
void haltWorkItem(const oclgrind::WorkItem& item);

/// Oclgrind keeps the result of every instruction until a work-group ends, so an endless loop would fill the memory.
/// This frees all but the newest result of each. Call it only when told that a branch has been executed.
void releaseOldResults(const oclgrind::WorkItem& item);

} // namespace clyde
