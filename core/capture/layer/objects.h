#pragma once

#include "capture/layer/driver.h"
#include "capture/record/record.h"

#include <map>
#include <mutex>
#include <set>

namespace clyde::layer {

struct KernelState {
    std::string name;
    std::vector<recording::Argument> arguments; ///< `memory` and `offset` are not set yet
    bool usesSharedMemory = false;
};

/// What OpenCL cannot be asked for later. An entry is replaced when its handle is given out again.
struct Objects {
    std::mutex mutex; ///< never held across a call that may block
    std::map<cl_kernel, KernelState> kernels;
    /// Those that are absent can be captured as binaries only.
    std::map<cl_program, recording::Program> programs;
    std::map<std::string, recording::Program> programsByBinary;
    /// A handle may be in here twice: NVIDIA's driver gives it out again before it tells of the old object's end.
    std::multiset<cl_mem> memories;
    std::map<cl_sampler, recording::Argument> samplers;
    std::set<cl_event> openUserEvents;
    std::map<std::string, std::uint64_t> launchCounts;
};

/// It is never destroyed, since drivers' threads outlive static objects.
Objects& objects();

/// Whether this thread is in a callback from the driver, where waiting for the device may never end.
bool isInCallback();

/// Each of these replaces some entries with ones that take notes.
void watchObjects(cl_icd_dispatch& table);
void watchPrograms(cl_icd_dispatch& table);
void watchLaunches(cl_icd_dispatch& table, const recording::Spool& spool, const CaptureFilter& filter,
                   const std::shared_ptr<recording::Ledger>& ledger);

/// What a program was made from, or else its binary for `device`.
Result<recording::Program> describeProgram(cl_program program, cl_device_id device);

} // namespace clyde::layer
