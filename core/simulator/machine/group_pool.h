#pragma once

#include "simulator/machine/worker.h"

namespace clyde::sim {

/// Which work-groups of a launch to run, and who watches.
struct GroupJob {
    std::optional<std::uint64_t> count; ///< if not all
    std::function<std::uint64_t(std::uint64_t index)> groupAt = std::identity();
    bool isInOrder = false; ///< on this thread alone
    std::function<std::unique_ptr<GroupObserver>(Worker& worker)> makeObserver = [](Worker&) {
        return std::make_unique<GroupObserver>();
    };
    /// Called now and then, on any thread.
    std::function<void(double partDone)> progressed = [](double) {};
    const std::atomic<bool>* isAbandoned = nullptr; ///< no group starts once this is set
};

/// Whether the launch is long enough, and free enough of any order, to gain from several threads.
/// `preparation` is what they would cost beforehand.
bool gainsFromThreads(const KernelLaunch& launch, std::chrono::nanoseconds preparation = {});

/// Has the kernel optimised as soon as that pays.
void runGroups(const KernelLaunch& launch, const GroupJob& job);

} // namespace clyde::sim
