#pragma once

#include "source/option_kinds.h"
#include "toml/value.h"

#include <string>
#include <vector>

namespace clyde {

/// Whether one of BuildOptions::others is known to load no code, and to read and write no file.
bool isHarmlessOption(std::string_view option);

/// Folders are relative to the text's file. Opening an experiment builds it, so only harmless options are accepted.
Result<BuildOptions> parseBuildOptions(const Word& options);

} // namespace clyde
