#include "plan/launch_rules.h"

#include "base/checked.h"
#include "base/units.h"
#include "device/quirks.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clyde {
namespace {

using Part = BrokenRule::Part;
using Verdict = std::optional<BrokenRule>;

/// Without thousands separators, as the user would type it.
std::string typedSizes(const Sizes& sizes)
{
    return fmt::format("{}", fmt::join(sizes, " x "));
}

std::string alongAxis(const LaunchSizes& sizes, std::size_t axis)
{
    return sizes.global.size() > 1 ? fmt::format(" in dimension {} ({})", axis, "xyz"[axis]) : "";
}

std::uint64_t axisLimit(const DeviceInfo& device, std::size_t axis)
{
    return axis < device.maxWorkItemSizes.size() ? device.maxWorkItemSizes[axis] : device.maxWorkGroupSize;
}

Verdict checkDimensions(const LaunchSizes& sizes)
{
    const std::size_t dimensions = sizes.global.size();
    if (dimensions < 1 || dimensions > 3)
        return BrokenRule{Part::Global, 0, fmt::format("a launch has one to three global sizes, not {}", dimensions)};
    for (const Part part : {Part::Local, Part::Offset}) {
        const std::size_t given = (part == Part::Local ? sizes.local : sizes.offset).size();
        if (given != 0 && given != dimensions)
            return BrokenRule{part, 0,
                              fmt::format("'global' has {}, but '{}' has {}", formatCount(dimensions, "dimension"),
                                          part == Part::Local ? "local" : "offset", given),
                              "Give one size for each dimension."};
    }
    return {};
}

Verdict checkRange(const LaunchSizes& sizes, const DeviceInfo& device)
{
    const std::uint64_t largest = device.addressBits >= 64 ? UINT64_MAX : (1ULL << device.addressBits) - 1;
    for (std::size_t axis = 0; axis < sizes.global.size(); ++axis) {
        if (sizes.global[axis] == 0)
            return BrokenRule{Part::Global, axis, fmt::format("global size 0{} runs nothing", alongAxis(sizes, axis)),
                              "Each global size must be at least 1."};
        if (!sizes.local.empty() && sizes.local[axis] == 0)
            return BrokenRule{Part::Local, axis, fmt::format("local size 0{} is not allowed", alongAxis(sizes, axis)),
                              "Use at least 1, or leave out 'local' to let the driver choose."};
        if (!sizes.offset.empty() && Int128(sizes.offset[axis]) + sizes.global[axis] > largest)
            return BrokenRule{Part::Offset, axis,
                              fmt::format("offset {} plus global size {} exceeds the device's {}-bit size_t",
                                          sizes.offset[axis], sizes.global[axis], device.addressBits)};
    }
    if (const auto items = checkedProduct(sizes.global); !items || *items > largest)
        return BrokenRule{Part::Global, 0,
                          fmt::format("global size {} has more work-items than the device's {}-bit size_t can count",
                                      typedSizes(sizes.global), device.addressBits)};
    return {};
}

Verdict checkRequiredSize(const LaunchSizes& sizes, const KernelInfo& kernel)
{
    const Sizes required = requiredLocalSize(kernel, sizes.global.size());
    if (required.size() > sizes.global.size())
        return BrokenRule{Part::Global, 0,
                          fmt::format("kernel '{}' requires local size {}, but this launch has {}", kernel.name,
                                      typedSizes(required), formatCount(sizes.global.size(), "dimension")),
                          fmt::format("Give {} global sizes.", required.size())};
    if (!required.empty() && !sizes.local.empty() && sizes.local != required)
        return BrokenRule{Part::Local, 0,
                          fmt::format("kernel '{}' requires local size {}, not {}", kernel.name, typedSizes(required),
                                      typedSizes(sizes.local)),
                          fmt::format("Its reqd_work_group_size attribute says so. Use {}, or leave out 'local'.",
                                      typedSizes(required))};
    return {};
}

Verdict checkGroupLimits(const LaunchSizes& sizes, const KernelInfo& kernel, const DeviceInfo& device)
{
    const std::uint64_t limit = groupLimit(kernel, device);
    if (const auto items = checkedProduct(sizes.local); !items || *items > limit)
        return BrokenRule{Part::Local, 0,
                          fmt::format("local size {} makes groups of {} work-items, which exceeds {} limit of {}",
                                      typedSizes(sizes.local), items ? std::to_string(*items) : "over 2^64",
                                      limit < quirks::largestGroup(device) ? "this kernel's" : "the device's", limit)};
    for (std::size_t axis = 0; axis < sizes.local.size(); ++axis)
        if (sizes.local[axis] > axisLimit(device, axis))
            return BrokenRule{Part::Local, axis,
                              fmt::format("local size {} exceeds the device's limit of {}{}", sizes.local[axis],
                                          axisLimit(device, axis), alongAxis(sizes, axis))};
    return {};
}

Verdict checkWholeGroups(const LaunchSizes& sizes, bool isRequired)
{
    for (std::size_t axis = 0; axis < sizes.local.size(); ++axis) {
        const std::uint64_t global = sizes.global[axis], local = sizes.local[axis];
        if (global % local != 0)
            return BrokenRule{
                isRequired ? Part::Global : Part::Local, axis,
                fmt::format("global size {} is not a multiple of local size {}{}{}", global, local,
                            alongAxis(sizes, axis), isRequired ? ", which the kernel requires" : ""),
                fmt::format("Global size {} works, as \"round_up({}, {})\", if the kernel skips the extra work-items.",
                            Int128(divideUp(global, local)) * local, global, local)};
    }
    return {};
}

/// Every local size that divides `global` and keeps the limits.
std::vector<Sizes> possibleLocalSizes(const Sizes& global, std::uint64_t limit, const DeviceInfo& device)
{
    std::vector<Sizes> choices{{}};
    for (std::size_t axis = 0; axis < global.size(); ++axis) {
        std::vector<Sizes> longer;
        for (const Sizes& start : choices) {
            const std::uint64_t most = std::min(limit / *checkedProduct(start), axisLimit(device, axis));
            for (std::uint64_t size = 1; size <= most; ++size) {
                if (global[axis] % size == 0) {
                    longer.push_back(start);
                    longer.back().push_back(size);
                }
            }
        }
        choices = std::move(longer);
    }
    return choices;
}

} // namespace

std::uint64_t groupLimit(const KernelInfo& kernel, const DeviceInfo& device)
{
    return std::min(kernel.maxWorkGroupSize == 0 ? UINT64_MAX : kernel.maxWorkGroupSize, quirks::largestGroup(device));
}

Sizes requiredLocalSize(const KernelInfo& kernel, std::size_t dimensions)
{
    Sizes required = kernel.requiredLocalSize;
    while (required.size() > dimensions && required.back() == 1)
        required.pop_back();
    return required;
}

std::optional<BrokenRule> findBrokenRule(const LaunchSizes& sizes, const KernelInfo& kernel, const DeviceInfo& device)
{
    if (Verdict broken = checkDimensions(sizes))
        return broken;
    if (Verdict broken = checkRange(sizes, device))
        return broken;
    if (Verdict broken = checkRequiredSize(sizes, kernel))
        return broken;
    const bool isRequired = !kernel.requiredLocalSize.empty();
    const LaunchSizes used{sizes.global, isRequired ? requiredLocalSize(kernel, sizes.global.size()) : sizes.local};
    Verdict broken = checkGroupLimits(used, kernel, device);
    if (!broken && !kernel.allowsUnevenGroups)
        broken = checkWholeGroups(used, isRequired);
    if (broken && !isRequired) {
        std::vector<std::string> suggestions;
        for (const Sizes& local : suggestLocalSizes(sizes, kernel, device))
            suggestions.push_back(typedSizes(local));
        broken->help = fmt::format("Local sizes that work: {}.{}{}", fmt::join(suggestions, ", "),
                                   broken->help.empty() ? "" : " ", broken->help);
    }
    return broken;
}

std::vector<Sizes> suggestLocalSizes(const LaunchSizes& sizes, const KernelInfo& kernel, const DeviceInfo& device)
{
    constexpr std::uint64_t largestSuggestion = 8192;
    constexpr double usualGroupLog2 = 6;
    if (checkDimensions({sizes.global}) || checkRange({sizes.global}, device))
        return {};
    if (const Sizes required = requiredLocalSize(kernel, sizes.global.size()); !required.empty())
        return findBrokenRule({sizes.global}, kernel, device) ? std::vector<Sizes>() : std::vector<Sizes>(1, required);

    const auto distance = [&](const Sizes& local) {
        double sum = 0;
        for (std::size_t axis = 0; axis < local.size(); ++axis) {
            const bool isGiven = axis < sizes.local.size() && sizes.local[axis] > 0;
            const double wanted = isGiven ? std::log2(sizes.local[axis]) : usualGroupLog2 / double(local.size());
            sum += std::pow(std::log2(local[axis]) - wanted, 2);
        }
        return sum;
    };
    auto choices = possibleLocalSizes(sizes.global, std::min(groupLimit(kernel, device), largestSuggestion), device);
    const auto kept = choices.begin() + std::min<std::ptrdiff_t>(std::ssize(choices), 3);
    std::partial_sort(choices.begin(), kept, choices.end(), [&](const Sizes& a, const Sizes& b) {
        return std::pair(distance(a), b[0]) < std::pair(distance(b), a[0]);
    });
    return {choices.begin(), kept};
}

std::string describeGroups(const LaunchSizes& sizes)
{
    const std::uint64_t items = checkedProduct(sizes.global).value_or(0);
    if (sizes.local.empty())
        return formatCount(items, "work-item") + ", grouped by the driver";
    const std::uint64_t group = std::max<std::uint64_t>(checkedProduct(sizes.local).value_or(1), 1);
    std::uint64_t groups = 1;
    for (std::size_t axis = 0; axis < std::min(sizes.global.size(), sizes.local.size()); ++axis)
        groups *= divideUp(sizes.global[axis], std::max<std::uint64_t>(sizes.local[axis], 1));
    return fmt::format("{} of {}{}", formatCount(groups, "group"), groups * group > items ? "up to " : "",
                       formatCount(group));
}

} // namespace clyde
