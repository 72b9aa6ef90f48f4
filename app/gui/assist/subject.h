#pragma once

#include "workflows/run.h"

#include <functional>
#include <optional>

namespace clyde {

/// What to assume where there is no device.
inline DeviceInfo plainDevice()
{
    return {.extensions = {"cl_khr_fp64", "cl_khr_fp16"}, .hasImages = true};
}

/// The program being worked on, with its unsaved text, and the device that it is meant for.
struct Subject {
    Request request;
    DeviceInfo device = plainDevice();
};

/// Gives the subject as it is now, or nothing while there is none.
using SubjectSource = std::function<std::optional<Subject>()>;

} // namespace clyde
