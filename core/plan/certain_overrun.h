#pragma once

#include "device/kernel_info.h"
#include "plan/launch_rules.h"
#include "source/program_source.h"

#include <optional>
#include <string>

namespace clyde {

/// A buffer that a kernel sees through a pointer to another type.
struct Reinterpretation {
    const std::string& kernel;
    const std::string& parameter;
    const ElementType& pointee;
    const BufferPlan& buffer;
};

/// Guard zones show writes, not reads. This finds the one read past the end that the text alone proves: every
/// work-item indexes the pointer with get_global_id(0) before any branch, and the buffer holds too few elements.
std::optional<Error> findCertainOverrun(const ProgramSource& source, const Reinterpretation& use,
                                        const LaunchSizes& sizes);

} // namespace clyde
