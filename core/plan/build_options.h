#pragma once

#include "base/option_kinds.h"
#include "experiment/value.h"

#include <string>
#include <vector>

namespace clyde {

/// Whether an option other than -D and -I is known to load no code and write no file.
bool isHarmlessOption(std::string_view option);

/// Splits the text as a shell would. Folders are relative to its file. Opening an experiment builds it, so only
/// harmless options are accepted.
Result<BuildOptions> parseBuildOptions(const Word& options);

} // namespace clyde
