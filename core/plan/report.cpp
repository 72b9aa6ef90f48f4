#include "plan/report.h"

#include <array>

namespace clyde {

std::string_view nameOf(Status status)
{
    constexpr std::array names{"ok",      "build-failed", "check-failed", "faults-found", "invalid",
                               "crashed", "timed-out",    "driver-error", "stopped"};
    return names.at(static_cast<std::size_t>(status));
}

} // namespace clyde
