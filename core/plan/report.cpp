#include "plan/report.h"

#include <array>

namespace clyde {

std::string_view nameOf(Status status)
{
    constexpr std::array names{"ok",      "build-failed", "check-failed", "faults-found", "invalid",
                               "crashed", "timed-out",    "driver-error", "stopped"};
    return names.at(static_cast<std::size_t>(status));
}

std::uint64_t kernelTimeOf(const Report& report)
{
    std::uint64_t total = 0;
    for (std::size_t index = 0; index < report.run->steps.size(); ++index)
        if (report.plan->steps[index].timed)
            total += report.run->steps[index].totalNs;
    return total;
}

} // namespace clyde
