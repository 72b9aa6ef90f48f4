#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// What compiled code and the machine both read.

namespace clyde::sim {

/// The number of an allocation in the top 16 bits, and an offset in the rest.
using Address = std::uint64_t;

/// Why a byte, or a component of a value, is undefined. Of several reasons, the greatest is kept.
using Origin = std::uint16_t;
constexpr Origin definedOrigin = 0;
constexpr Origin unwrittenOrigin = 1;        ///< nothing has written it, or read it yet
constexpr Origin expiredOrigin = 2;          ///< its function has returned
constexpr Origin firstRuleOrigin = 3;        ///< up to the next: an index into Kernel::siteOfOrigin
constexpr Origin firstEventOrigin = 1 << 14; ///< something that happened earlier in this work-group

constexpr std::size_t largestValue = 128; ///< bytes of a double16
constexpr std::size_t mostNestedLoops = 31;

/// Where compiled code puts a value for the machine. It lies on the work-item's stack.
struct Payload {
    alignas(16) std::array<std::byte, largestValue> bytes;
    std::array<Origin, largestValue> origins; ///< by component
    /// The way to a site where work-items meet: a count; then, for each loop around it, the loop's position in the
    /// code and its pass; then the site's position. A work-item that is further on has a greater one.
    std::array<std::uint32_t, 2 * mostNestedLoops + 2> path;
};

/// Where the machine has put a value for compiled code.
struct Reply {
    const std::byte* bytes = nullptr;
    const Origin* origins = nullptr; ///< by component
};

using ArgumentSlot = std::array<std::byte, largestValue>;

/// By axis. The fourth is the answer for an axis that does not exist.
using Axes = std::array<std::uint64_t, 4>;

struct GroupShape {
    Axes groupId{};
    Axes localSize{1, 1, 1, 1};
    Axes enqueuedLocalSize{1, 1, 1, 1};
    Axes globalSize{1, 1, 1, 1};
    Axes groupCount{1, 1, 1, 1};
    Axes offset{};
    std::uint64_t dimensions = 1;
};

class Worker;
struct Site;

struct WorkItem {
    Axes globalId{};
    Axes localId{};
    std::uint32_t index = 0; ///< within its group, x fastest
    Worker* worker = nullptr;
    std::uint64_t frameOffset = 0;
    const Site* excused = nullptr; ///< an access whose fault has just been reported in better words
};

} // namespace clyde::sim
