#pragma once

#include "plan/plan.h"

#include <vector>

namespace clyde {

/// What a plan's steps do with one buffer.
struct BufferUse {
    bool mayBeWritten = false;
    bool isSwapped = false;
    std::uint64_t mostWorkItems = 0; ///< in a first launch that may write it, offsets included
};

std::vector<BufferUse> findBufferUses(const Plan& plan);

} // namespace clyde
