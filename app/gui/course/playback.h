#pragma once

#include "workflows/trace.h"

#include <bitset>
#include <map>

namespace clyde {

/// What the first groups of a launch did to memory, in scenes that last from one barrier to the next.
struct Playback {
    static constexpr std::uint64_t mostGroups = 8;
    static constexpr std::size_t mostScenes = 96;
    static constexpr std::size_t mostItems = 256;
    static constexpr std::uint64_t longestSide = 64;

    /// Work-items by their place in the group, x fastest.
    using Items = std::bitset<mostItems>;

    /// An array, and how much of it is drawn: its first rows and columns.
    struct Array {
        Region region;
        std::uint64_t rowLength = 1; ///< of the whole array
        std::uint64_t columns = 1;
        std::uint64_t rows = 1;

        bool isLocal() const { return region.space == AddressSpace::Local; }
        bool draws(std::int64_t element) const;
    };

    struct Cell {
        std::size_t array = 0;
        std::int64_t element = 0; ///< may lie outside the array

        bool operator==(const Cell&) const = default;
        bool operator<(const Cell& other) const
        {
            return std::tie(array, element) < std::tie(other.array, other.element);
        }
    };

    struct Use {
        Items readers;
        Items writers;
        std::string value; ///< as the scene leaves it; empty outside the array
    };

    struct Scene {
        Id3 group{};
        std::uint32_t barriersPassed = 0;
        std::map<Cell, Use> uses;
        Items otherWay; ///< those that left the first one at the first branch where the group parted
    };

    TracedLaunch launch;
    std::vector<Array> arrays;
    std::vector<Scene> scenes; ///< those that touch memory

    void addGroup(const GroupTrace& trace);
    bool isOutside(const Cell& cell) const;
    /// The cells that scenes before this one wrote, and that still hold it: local memory goes with its group.
    std::map<Cell, std::string> writtenBefore(std::size_t scene) const;

    /// "Work-item 3 reads a[3], b[3] and writes sum[3]."
    std::string describeItem(const Scene& scene, std::uint32_t item) const;
    /// "a[3, 5] = 2 is read by 8 work-items."
    std::string describeCell(const Scene& scene, const Cell& cell) const;
};

/// The launch that a lesson is about: the first of a timed step.
Result<TracedLaunch> launchToDraw(const Plan& plan);

/// Traces the first groups of `launch`. Null if not even one touches memory. Blocks.
std::shared_ptr<const Playback> recordPlayback(Session& session, const Request& request, const TracedLaunch& launch);

} // namespace clyde
