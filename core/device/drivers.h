#pragma once

#include "base/result.h"

#include <map>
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

/// Where Clyde and PoCL keep what they have built.
std::string buildCacheFolder();
std::string poclCacheFolder();

/// Readies `folder` for a runner that sees this driver alone, and gives the changes to that runner's environment.
/// An empty value removes a variable.
std::map<std::string, std::string> prepareRunnerFolder(const std::string& folder, const std::string& driverLibrary);

} // namespace clyde
