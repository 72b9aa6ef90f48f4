#pragma once

#include "device/device_info.h"
#include "device/kernel_info.h"
#include "plan/plan.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clyde {

/// The sizes of one launch, x first.
struct LaunchSizes {
    Sizes global;
    Sizes local; ///< empty for the driver's choice
    Sizes offset;
};

/// A rule that a launch breaks.
struct BrokenRule {
    enum class Part { Global, Local, Offset };

    Part part = Part::Global; ///< the key to mark
    std::size_t axis = 0;
    std::string message; ///< the rule, with its numbers
    std::string help;    ///< sizes that would work
};

/// The most work-items that one group of this kernel may have.
std::uint64_t groupLimit(const KernelInfo& kernel, const DeviceInfo& device);

/// The kernel's required local size for a launch of `dimensions`, or nothing if it has none.
Sizes requiredLocalSize(const KernelInfo& kernel, std::size_t dimensions);

std::optional<BrokenRule> findBrokenRule(const LaunchSizes& sizes, const KernelInfo& kernel, const DeviceInfo& device);

/// Up to three local sizes that break no rule with `sizes.global`, nearest to `sizes.local` first.
std::vector<Sizes> suggestLocalSizes(const LaunchSizes& sizes, const KernelInfo& kernel, const DeviceInfo& device);

/// "1,024 groups of 256", or "1,000 work-items, grouped by the driver", for sizes that break no rule.
std::string describeGroups(const LaunchSizes& sizes);

} // namespace clyde
