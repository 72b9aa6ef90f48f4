#pragma once

#include "diagnostics/diagnostic.h"

#include <string>
#include <string_view>
#include <vector>

namespace clyde {

/// An experiment file as written: checked for form, with nothing evaluated.
struct Experiment {
    std::string path; ///< absolute
};

/// Reads the TOML, reporting every mistake that it can find.
tl::expected<Experiment, Diagnostics> parseExperiment(const std::string& path, std::string_view text);

/// An experiment that has these sources and nothing else.
Experiment experimentOfSources(const std::vector<std::string>& paths);

} // namespace clyde
