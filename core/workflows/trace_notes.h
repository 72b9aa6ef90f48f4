#pragma once

// What a user should know about a trace before trusting it.

#include "diagnostics/diagnostic.h"
#include "trace/provenance.h"
#include "workflows/replay.h"

namespace clyde {

/// Where it was cut short, went out of bounds, split at a barrier, ran other groups first, or chose its own local size.
Diagnostics describeTraceLimits(const GroupTrace& trace, std::uint32_t item, const Plan& plan,
                                std::chrono::nanoseconds time);

/// A read of something that, going by the device's memory around the launch, another group writes meanwhile.
std::optional<Diagnostic> findRaceBetweenGroups(const GroupTrace& trace, const Plan& plan, const MemoryState& before,
                                                const MemoryState& after);

/// Something that the group left in a buffer, where the device left something else. Atomics do not count.
std::optional<Diagnostic> findDifferenceFromDevice(const GroupTrace& trace, const Plan& plan, const MemoryState& after);

/// Warns unless two versions of the bytes at `offset` of a region agree.
std::optional<Diagnostic> compareWithDevice(const Region& region, std::int64_t offset,
                                            std::span<const std::byte> traced, std::span<const std::byte> onDevice,
                                            const SourceLocation& location);

} // namespace clyde
