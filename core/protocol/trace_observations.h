#pragma once

#include "trace/spending.h"

namespace clyde {

// The first two observations are for a request of one launch.

/// Record one group, which comes back as a GroupTrace.
struct TraceObservation {
    TracedLaunch launch;
    Id3 item{}; ///< a global id. This work-item goes on even after its group has used up what a trace may hold.
};

/// Look for the last write to some bytes of a buffer. It comes back as a FoundWriter.
struct WriterObservation {
    TracedLaunch launch;
    std::size_t buffer = 0;
    std::uint64_t offset = 0;
    /// What the device left there. A group that writes something else is taken only if no better one turns up.
    std::vector<std::byte> expected;
    bool onlyLikelyGroups = false;
    std::optional<std::uint64_t> endGroup; ///< search the groups before this one, in order
};

struct FoundWriter {
    std::optional<Id3> item; ///< a global id
    SourceLocation location;
    std::uint64_t groupsRun = 0;
    std::uint64_t writes = 0;  ///< to those bytes, by all of these groups
    bool isExhaustive = false; ///< no group that was left out can write them
    bool mayRead = true;       ///< whether the kernel has code that could read the buffer, and write it
    bool mayWrite = true;
};

/// Count in every work-group of a run. The greatest spender of each budget comes back in FoundSpenders.
struct SpendingObservation {
    std::vector<CountedBudget> budgets;
};

struct FoundSpenders {
    std::vector<Spender> spenders;
};

} // namespace clyde
