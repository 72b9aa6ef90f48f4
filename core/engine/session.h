#pragma once

#include "plan/device_info.h"

namespace clyde {

/// The helper processes of one thread, behind blocking calls.
class Session {
public:
    /// Asks each driver in a process of its own. The answer is kept until `refresh`.
    const DeviceList& devices(bool refresh = false);
};

} // namespace clyde
