#pragma once

#include "base/result.h"

#include <string>
#include <vector>

namespace clyde {

/// The files that an experiment's text names, as absolute paths. Text that is not TOML names none.
struct NamedFiles {
    std::vector<std::string> sources; ///< with those of its variants
    std::vector<std::string> data;    ///< with program binaries
};

NamedFiles filesNamedBy(const std::string& path, std::string_view text);

/// The text of the experiment at `path`, for use beside `newKernel`, which takes the place of `oldKernel`, if any.
Result<std::string> followKernel(const std::string& path, const std::string& text, const std::string& oldKernel,
                                 const std::string& newKernel);

} // namespace clyde
