#pragma once

#include "base/program_source.h"

#include <string>
#include <vector>

namespace clyde {

struct BuildOptions {
    std::vector<Define> defines;
    std::vector<std::string> includeFolders; ///< absolute
    std::vector<std::string> others;
};

/// Splits build options as a shell would, and sorts them by kind. Folders are relative to `folder`.
Result<BuildOptions> sortBuildOptions(std::string_view text, const std::string& folder);

} // namespace clyde
