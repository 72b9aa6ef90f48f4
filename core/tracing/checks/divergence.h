#pragma once

#include "tracing/checks/ledger.h"

namespace clyde {

/// Where a work-group stands when Oclgrind complains.
struct GroupMoment {
    const oclgrind::WorkGroup& group;
    Actor actor;
    const Site* itemSite = nullptr; ///< absent between work-items, as a barrier opens
    const Site* barrier = nullptr;  ///< where others wait
    const Site* lastCopy = nullptr;
};

/// Two work-items meet at one barrier, but through different calls or on different passes of a loop.
void reportOtherPath(const Site& barrier, Actor actor, Actor other, Ledger& ledger);

/// Turns a complaint of Oclgrind's about barriers or async copies into a fault. Others are ignored.
void checkGroupMessage(std::string_view message, const GroupMoment& moment, Ledger& ledger);

} // namespace clyde
