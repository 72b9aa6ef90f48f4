#pragma once

#include "simulator/machine/worker.h"

// The words for accesses that miss their array.

namespace clyde::sim {

/// An occurrence of `kind` in this access.
Occurrence occurrenceIn(const Worker& worker, const MemoryEvent& event, Fault::Kind kind, std::uint64_t variant);
/// "work-item 3 writes"
std::string whoDoes(const Worker& worker, const MemoryEvent& event);

/// For an access that lies outside every allocation.
void reportStray(Worker& worker, MemoryEvent event);
/// For an access with these `indices` for its site's subscripts, of which one is out of range.
void reportSubscript(Worker& worker, const MemoryEvent& event, std::span<const std::int64_t> indices);

} // namespace clyde::sim
