#pragma once

#include "base/program_source.h"
#include "experiment/value.h"

#include <string>
#include <vector>

namespace clyde {

struct BuildOptions {
    std::vector<Define> defines;
    std::vector<std::string> includeFolders; ///< absolute
    std::vector<std::string> others;
};

/// Splits the text as a shell would. Folders are relative to its file. Opening an experiment builds it, so only
/// options that are known to load no code and write no file are accepted.
Result<BuildOptions> parseBuildOptions(const Word& options);

} // namespace clyde
