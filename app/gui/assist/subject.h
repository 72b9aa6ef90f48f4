#pragma once

#include "workflows/run.h"

#include <functional>
#include <optional>

namespace clyde {

/// The program being worked on, with its unsaved text, and the device that it is meant for.
struct Subject {
    Request request;
    DeviceInfo device;
};

/// Gives the subject as it is now, or nothing while there is none.
using SubjectSource = std::function<std::optional<Subject>()>;

} // namespace clyde
