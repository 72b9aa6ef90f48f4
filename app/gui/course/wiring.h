#pragma once

#include "workflows/trace.h"

#include <set>

namespace clyde {

/// Which elements the first few work-items of a group read and wrote, from one barrier to the next.
struct Wiring {
    static constexpr std::uint32_t mostItems = 16;
    static constexpr std::size_t mostStages = 32;
    static constexpr std::size_t mostWiresOfItem = 64; ///< in one lane

    /// The reads, or the writes, of one buffer or local array.
    struct Lane {
        Region region;
        bool isWrite = false;
        std::vector<std::set<std::int64_t>> elementsOfItem;
        std::vector<std::int64_t> elements; ///< of all the work-items, sorted
        bool isCut = false;

        bool holds(std::int64_t element) const { return element >= 0 && std::uint64_t(element) < region.count(); }
    };

    struct Stage {
        std::uint32_t barriersPassed = 0;
        std::vector<Lane> lanes; ///< reads first
    };

    TracedLaunch launch;
    std::vector<Id3> items;    ///< their global ids
    std::vector<Stage> stages; ///< those that touch memory

    /// "Work-item 3 reads a[3], b[3] and writes sum[3]."
    std::string describe(const Stage& stage, std::size_t item) const;
};

Wiring wiringOf(const GroupTrace& trace);

/// The launch that a lesson is about: the first of a timed step.
Result<TracedLaunch> launchToDraw(const Plan& plan);

} // namespace clyde
