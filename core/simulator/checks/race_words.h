#pragma once

#include "simulator/machine/worker.h"

namespace clyde::sim {

struct Race {
    struct Side {
        Actor actor;
        const Site* site = nullptr;
        bool writes = false;

        bool writesPlainly() const { return writes && !site->isAtomic; }
    };

    Side one;
    Side other;
    std::uint32_t allocation = 0;
    std::int64_t offset = 0;
    bool hasBarrierBetween = false;
};

/// Says what would cure it. The words are the same whichever side ran first.
void reportRace(Worker& worker, Race race);

} // namespace clyde::sim
