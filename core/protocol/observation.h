#pragma once

#include "protocol/trace_observations.h"

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace clyde {

/// Look for faults. They come back as FoundFaults notices.
struct CheckObservation {
    std::optional<std::uint64_t> groups; ///< run only this many work-groups of each launch: the first and the last ones
    bool isThorough = true;              ///< or only for what would crash or hang a device
};

/// What the simulator is to watch for during a run.
using Observation = std::variant<CheckObservation, TraceObservation, WriterObservation, SpendingObservation>;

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
        Lock
    };

    Kind kind = Kind::Bounds;
    std::size_t step = 0;
    std::uint64_t iteration = 0;
    std::string object; ///< the buffer or variable, if there is one
    SourceLocation place;
    std::string message;
    std::string help;
    SourceLocation otherPlace; ///< the other side of a race or a divergence
    std::string otherMessage;
    std::uint64_t count = 1;
    std::string extent; ///< what all occurrences touch, as in "out[100] to out[127]"; empty if that is one element

    /// Legal, but a danger.
    bool isHazard() const { return kind == Kind::Lock; }
};

/// Every fault so far. Each notice replaces the one before it.
struct FoundFaults {
    std::vector<Fault> faults;
    bool hasMore = false; ///< there were too many different ones to list
};

} // namespace clyde
