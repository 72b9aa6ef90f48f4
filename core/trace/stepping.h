#pragma once

// Moving through a work-item's history. A cursor stands before its line has run.

#include "trace/group_trace.h"

#include <span>

namespace clyde {

enum class Direction { Forwards, Backwards };
enum class Stride { Into, Over, Out };

/// Stays at the first or last stop where there is no further one.
Cursor stepFrom(const GroupTrace& trace, Cursor cursor, Stride stride, Direction direction);

/// The nearest stop on one of these lines, or else the first or last stop.
Cursor runToBreakpoint(const GroupTrace& trace, Cursor cursor, std::span<const SourceLocation> breakpoints,
                       Direction direction);

struct CallFrame {
    std::string function;
    Cursor cursor; ///< where that function stands
};

/// Innermost first.
std::vector<CallFrame> callStackAt(const GroupTrace& trace, Cursor cursor);

/// Where `item` stands on the same line, in the same calls and loop passes; nothing if it never does.
std::optional<Cursor> matchingStop(const GroupTrace& trace, Cursor cursor, std::uint32_t item);

struct BranchTaken {
    std::uint32_t condition = 0; ///< index into GroupTrace::conditions
    /// For each work-item, an index into Condition::arms; nothing where it did not get there.
    std::vector<std::optional<std::uint32_t>> arms;
};

/// The conditions of the cursor's line, as the whole group decided them on this pass.
std::vector<BranchTaken> branchesAt(const GroupTrace& trace, Cursor cursor);

} // namespace clyde
