#pragma once

// Variables and memory as they stood at a point of a trace.

#include "trace/group_trace.h"

namespace clyde {

constexpr std::size_t mostValuesInVariable = 4096;

/// A variable, or a part of one.
struct TracedValue {
    std::string name; ///< "sum", or for a part "x", "colour" or "[3]"
    std::string type;
    /// "1.5", "(1, 2)", "{x = 1, y = 2}", "&in[5]"; "?" where nothing was written yet. Long values end in "…".
    std::string text;
    std::optional<Number> number;         ///< of a scalar that has been written
    std::vector<TracedValue> parts;       ///< components, fields or elements; mostValuesInVariable in all
    int line = 0;                         ///< of a variable's declaration
    std::optional<std::uint64_t> address; ///< that a pointer holds
};

/// The variables in scope, in order of declaration. `frame` indexes callStackAt().
std::vector<TracedValue> variablesAt(const GroupTrace& trace, Cursor cursor, std::size_t frame = 0);

/// The variables that the cursor's line wrote, as they stood afterwards.
std::vector<TracedValue> variablesWrittenAt(const GroupTrace& trace, Cursor cursor);

/// The innermost variable in scope that has this name.
std::optional<TracedValue> variableAt(const GroupTrace& trace, Cursor cursor, std::size_t frame, std::string_view name);

/// `pointer[index]`. Of global memory, a trace knows only what its work-group reads and writes.
Result<TracedValue> pointeeAt(const GroupTrace& trace, Cursor cursor, const TracedValue& pointer, std::int64_t index);

struct LocalContents {
    Array contents;
    /// For each element, the index in GroupTrace::accesses of its last write; noIndex if there was none.
    std::vector<std::uint32_t> lastWrites;
};

/// A local region at a Stop::time, or at one of GroupTrace::intervalStarts.
LocalContents localMemoryAt(const GroupTrace& trace, std::uint32_t region, std::uint32_t time);

/// Both are empty for an access that is out of bounds.
std::span<const std::byte> bytesRead(const GroupTrace& trace, const MemoryAccess& access);
std::span<const std::byte> bytesWritten(const GroupTrace& trace, const MemoryAccess& access);

/// "tile[3, 5]", "points[2].x", "in[4..7]"
std::string describeTarget(const GroupTrace& trace, const MemoryAccess& access);
/// What was read or written: "1.5", "(1, 2)", "3 → 4" for an atomic, or "out of bounds".
std::string describeValue(const GroupTrace& trace, const MemoryAccess& access);

/// As the two above, for any bytes of a region.
std::string describeTarget(const Region& region, std::int64_t offset, std::uint64_t size);
std::string describeValue(const Region& region, std::int64_t offset, std::span<const std::byte> bytes);

/// Whether two versions of the bytes at `offset` among elements of `type` differ by no more than rounding.
bool valuesAgree(const ElementType& type, std::int64_t offset, std::span<const std::byte> first,
                 std::span<const std::byte> second);

} // namespace clyde
