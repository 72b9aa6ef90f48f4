#pragma once

// What a group's lines did to memory, and what that would cost under a simple model of a GPU.

#include "trace/group_trace.h"
#include "trace/warp_request.h"

namespace clyde {

/// The model in two sentences, to show beside its figures.
std::string describeMemoryModel();

/// One line's use of one kind of memory. A request is one access made by a warp together.
struct Traffic {
    std::uint64_t reads = 0;
    std::uint64_t writes = 0; ///< an atomic is a read and a write
    std::uint64_t requests = 0;
    std::uint64_t transactions = 0;      ///< sectors of global memory, or passes through the banks of local memory
    std::uint64_t leastTransactions = 0; ///< what the same bytes would take if laid out ideally

    /// For local memory, these are its bank conflicts.
    std::uint64_t excess() const { return transactions - leastTransactions; }
    /// From 0 to 1. For global memory, this is its coalescing.
    double efficiency() const { return transactions == 0 ? 1 : double(leastTransactions) / double(transactions); }
    /// As "25%". It is rounded down, so that only a perfect line says 100%.
    std::string efficiencyText() const
    {
        return std::to_string(transactions == 0 ? 100 : leastTransactions * 100 / transactions) + '%';
    }
};

struct LineProfile {
    SourceLocation location;
    std::uint64_t executions = 0; ///< summed over the group
    Traffic global;               ///< with constant memory and images
    Traffic local;
};

/// Each line that ran, by file and line.
std::vector<LineProfile> profileLines(const GroupTrace& trace);

/// Indices into GroupTrace::accesses, in order of time. Leave out the line or the interval to get all of them.
std::vector<std::uint32_t> findAccesses(const GroupTrace& trace, const std::optional<SourceLocation>& line,
                                        std::optional<std::uint32_t> interval = {});

/// Those that the cursor's work-item made on its line.
std::vector<std::uint32_t> accessesAt(const GroupTrace& trace, Cursor cursor);

} // namespace clyde
