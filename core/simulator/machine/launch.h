#pragma once

#include "plan/plan.h"
#include "simulator/machine/kernel.h"
#include "trace/group_trace.h"

namespace clyde::sim {

struct Image {
    ImageFormat format;
    Id3 size{1, 1, 1}; ///< in pixels, with the layers of an array on its last axis
    std::uint64_t pixelSize = 0;
};

/// An allocation as one thread sees it.
struct Memory {
    std::byte* data = nullptr; ///< a private variable's is that of the first work-item
    std::uint64_t size = 0;
    Origin* origins = nullptr;   ///< by byte; null where all count as defined
    std::uint64_t frameMask = 0; ///< all ones where each work-item has its own
    bool isWatched = false;      ///< the observer hears of accesses inside it, and not only of stray ones
    bool isWritable = true;
    const Image* image = nullptr;
    /// By word of four bytes; or null. The observer sets those that are defined, and whose reads it need not hear of.
    const bool* settledWords = nullptr;
};

/// A kernel with its arguments and its range.
struct KernelLaunch {
    Kernel& kernel;
    TracedLaunch range;
    std::vector<ArgumentSlot> arguments;
    std::vector<Memory> memories; ///< by allocation. Local and private ones get their data from each Worker.
    std::vector<MemoryUse> uses;  ///< by allocation. A buffer that is passed twice has the first of its allocations.

    std::uint64_t groupCount() const { return volumeOf(range.groupCounts()); }
};

/// Of a variable or a local parameter, in elements of its type.
Shape shapeOf(const KernelLaunch& launch, std::uint32_t allocation);

/// Who does something: a work-item, or a work-group as a whole in an async copy.
struct Actor {
    static constexpr std::uint32_t wholeGroup = ~0U;

    std::uint64_t group = 0; ///< both count with x fastest
    std::uint32_t item = 0;  ///< within the group

    // NOLINTNEXTLINE(modernize-use-nullptr): it sees the 0 in "a <=> b < 0"
    auto operator<=>(const Actor&) const = default;
};

/// "work-item 100", "work-item (3, 7)", "the async copy of work-group 2"
std::string nameActor(const Actor& actor, const TracedLaunch& range);
/// "work-group (1, 0)"
std::string nameGroup(std::uint64_t group, const TracedLaunch& range);

} // namespace clyde::sim
