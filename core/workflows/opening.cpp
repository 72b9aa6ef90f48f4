#include "workflows/opening.h"

#include "device/quirks.h"

namespace clyde {

Result<> checkSafeToOpen(const ProgramPlan& program, const DeviceInfo& device)
{
    constexpr auto advice = "Press Build or Run if you trust it.";
    if (program.kind == ProgramPlan::Kind::Binary)
        return tl::unexpected(
            Error{"a program binary is native code, so opening an experiment does not load it", {}, advice});
    if (quirks::mayRunConstructorsAtBuild(device))
        return tl::unexpected(
            Error{"this driver can run a program's code while it builds, so opening does not build it", {}, advice});
    return {};
}

} // namespace clyde
