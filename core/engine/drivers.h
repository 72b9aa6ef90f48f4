#pragma once

#include "base/result.h"

#include <string>
#include <vector>

namespace clyde {

struct InstalledDrivers {
    std::vector<std::string> libraries; ///< to ask for devices
    std::vector<Error> unregistered;    ///< vendors' libraries that no .icd file names
    std::string registry;               ///< where .icd files were looked for
};

/// The drivers that the ICD loader would load. Unless the user chose them through the environment, the
/// unregistered ones are among them too.
InstalledDrivers findDrivers();

/// Why there is no device at all, and what to install.
Error explainNoDevice(const InstalledDrivers& drivers);

} // namespace clyde
