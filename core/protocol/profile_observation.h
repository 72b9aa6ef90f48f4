#pragma once

#include "device/kernel_info.h"
#include "trace/group_trace.h"

#include <cstdint>
#include <string>
#include <vector>

// What a launch asks of a GPU, counted for warps in lock step. Counts are for the whole launch, scaled from a sample.

namespace clyde {

/// For a request of one launch. The counts come back as LaunchCounts.
struct ProfileObservation {
    std::uint64_t mostEvents = 0; ///< no further work-group starts after this many jumps and accesses
};

/// Operations that cost about the same.
enum class Work : std::uint8_t {
    Integer,
    IntegerDivision,
    Basic,    ///< floating-point addition, multiplication, both at once, or comparison
    Division, ///< or a square root
    Native,
    Exponential, ///< or a logarithm
    Trigonometric,
    Power,
    Conversion, ///< to or from double
    Jump,
    Barrier,
    Exchange, ///< among the work-items of a sub-group
};

/// How often warps ran a piece of code.
struct WarpRuns {
    double count = 0;
    double packed = 0;       ///< the same, had no lane been idle
    SourceLocation branch;   ///< the line that idles lanes, if one does
    std::uint32_t lanes = 0; ///< those that took part in one such run
};

struct CountedWork {
    SourceLocation line;
    Work work = Work::Integer;
    bool isDouble = false;
    WarpRuns runs;         ///< one for each component of a vector
    double operations = 0; ///< by work-items
    double flops = 0;
};

/// One access in the source. A request is that access, made by a warp together.
struct CountedAccess {
    SourceLocation line;
    std::string object;
    std::uint64_t objectSize = 0;
    AddressSpace space = AddressSpace::Global; ///< Private for an array that cannot stay in registers
    MemoryAccess::Kind kind = MemoryAccess::Kind::Read;
    bool isImage = false;
    bool retries = false; ///< a compare-and-swap
    double bytes = 0;     ///< as written. The rest leaves out reads that a compiler would not repeat.

    WarpRuns requests;
    double units = 0;       ///< sectors; in local memory, passes through the banks; else different addresses
    double leastUnits = 0;  ///< for the same bytes, side by side
    double paddedUnits = 0; ///< in local memory, with one more element in each row
    double cacheLines = 0;

    // What the work-group had not read before, or not written before.
    double newSectors = 0;
    double newBytes = 0;
    double misses = 0;           ///< requests with a new sector
    double scatteredSectors = 0; ///< new ones, in requests whose lanes follow no stride
    double queue = 0;            ///< atomics on the busiest cache line of the launch

    std::uint32_t size = 0;            ///< of one lane's access
    std::vector<std::int64_t> offsets; ///< by lane, in its most wasteful request; -1 for an idle lane
};

struct LaunchCounts {
    TracedLaunch launch;
    double itemsCounted = 0;
    bool isCut = false;      ///< work-items ran too long to count to their end, so these are lower bounds
    bool hasDoubles = false; ///< in what its parameters point to
    std::uint64_t localBytes = 0;
    std::vector<CountedWork> work;
    std::vector<CountedAccess> accesses;
};

} // namespace clyde
