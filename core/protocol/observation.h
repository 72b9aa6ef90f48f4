#pragma once

#include "diagnostics/diagnostic.h"
#include "protocol/profile_observation.h"
#include "protocol/trace_observations.h"

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace clyde {

/// An element that a run left wrong.
struct Suspect {
    std::size_t buffer = 0;
    std::uint64_t index = 0;
};

/// Look for faults. They come back as FoundFaults notices.
struct CheckObservation {
    std::optional<std::uint64_t> groups; ///< run only this many work-groups of each launch: the first and the last ones
    bool isThorough = true;              ///< or only for what would crash or hang a device
    /// Ends the run after about this long, even within a launch, and sends its Coverage. The first work-groups are
    /// those that may have written the suspects, and those at the edges.
    std::optional<std::uint64_t> budgetNs;
    std::vector<Suspect> suspects;
    bool watchesNumbers = false; ///< also find what makes the NaN and the infinities in buffers
};

/// How far a check got within its budget.
struct Coverage {
    std::uint64_t endLaunch = 0; ///< those before it ran whole
    double partOfNext = 0;
};

/// What the simulator is to watch for during a run.
using Observation =
    std::variant<CheckObservation, TraceObservation, WriterObservation, SpendingObservation, ProfileObservation>;

/// One fault, however often it happened. Its words are about the occurrence in the lowest work-item.
struct Fault {
    enum class Kind {
        Bounds,
        Misaligned,
        Access,
        Divergence,
        AsyncCopy,
        Race,
        Uninitialised,
        Division,
        Image,
        Undefined,
        Unreachable,
        Lock,
        NotFinite,
        SumOrder,
        NeverSet
    };

    Kind kind = Kind::Bounds;
    std::size_t step = 0;
    Counters counters;
    std::string object; ///< the buffer or variable, if there is one
    SourceLocation place;
    std::string message;
    std::string help;
    SourceLocation otherPlace; ///< the other side of a race or a divergence
    std::string otherMessage;
    std::uint64_t count = 1;
    std::string extent; ///< what all occurrences touch, as in "out[100] to out[127]"; empty if that is one element

    /// What is legal but a danger is no error.
    Severity severity() const
    {
        return kind < Kind::Lock ? Severity::Error : kind == Kind::NeverSet ? Severity::Note : Severity::Warning;
    }
};

/// Every fault so far. Each notice replaces the one before it.
struct FoundFaults {
    std::vector<Fault> faults;
    bool hasMore = false; ///< there were too many different ones to list
};

} // namespace clyde
