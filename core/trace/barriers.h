#pragma once

#include "trace/group_trace.h"

#include <optional>

namespace clyde {

/// A barrier that the work-items of a group did not pass together.
struct DivergentBarrier {
    Cursor waiting;          ///< a work-item on the barrier's line
    std::uint32_t other = 0; ///< one that ended without it, waited at another, or came in another call or pass
    bool otherEnded = false;
};

/// The earliest. Work-items that were halted at a limit do not count.
std::optional<DivergentBarrier> findDivergentBarrier(const GroupTrace& trace);

} // namespace clyde
