#pragma once

#include "workflows/run.h"

#include <map>

namespace clyde {

/// The most that a device was seen to do, in single precision.
struct Ceilings {
    double gbps = 0;              ///< reading global memory
    double gflops = 0;            ///< multiply-adds that each wait for the one before, as clpeak measures
    double independentGflops = 0; ///< several such chains in each work-item, which a CPU needs to reach its peak

    double peakGflops() const { return std::max(gflops, independentGflops); }
    bool hasTwoLevels() const { return independentGflops > 1.1 * gflops; }
};

using CeilingsByDevice = std::map<std::string, Ceilings>; ///< by DeviceInfo::id

/// Times kernels of Clyde's own, for a second or so.
Outcome<Ceilings> measureCeilings(Session& session, const DeviceInfo& device, Timeout timeout);

} // namespace clyde
