#pragma once

#include "plan/plan.h"

#include <map>
#include <set>
#include <vector>

namespace clyde {

/// What a plan's steps do with one buffer.
struct BufferUse {
    bool mayBeWritten = false;
    bool isSwapped = false;
    std::uint64_t mostWorkItems = 0; ///< in a first launch that may write it, offsets included
};

std::vector<BufferUse> findBufferUses(const Plan& plan);

/// The buffers that a step is given.
std::set<std::size_t> buffersOf(const KernelStep& step);

/// A buffer, and those that it changes places with.
std::set<std::size_t> swapPartnersOf(const Plan& plan, std::size_t buffer);

/// The launches of one step.
struct LaunchExtent {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::uint64_t firstRepeat = 1; ///< the passes of the step's own loop, when it first starts
    std::uint64_t lastRepeat = 1;
};

/// By step, for those that are launched.
std::map<std::size_t, LaunchExtent> findLaunchExtents(const Plan& plan);

/// The launches from a plan's first timed one to its last, with any untimed ones between them.
struct TimedSpan {
    std::uint64_t first = 0;
    std::uint64_t end = 0;      ///< equals `first` where nothing is timed
    std::vector<bool> mayWrite; ///< for each buffer
};

TimedSpan findTimedSpan(const Plan& plan);

} // namespace clyde
