#pragma once

#include "system/redirection.h"

#include <vector>

namespace clyde {

/// PoCL loads each version of a kernel that it generates, even when it is only asked for a binary, and loading runs
/// whatever start-up code the kernel's inline assembly declares. While this lives, versions reach PoCL's disk cache
/// without being loaded. It is only for quirks::hasTestedInternals(), and no kernel may be launched meanwhile.
class GenerationOnly {
public:
    /// With `wanted`, which has an entry for each version in PoCL's order, the others are skipped and the process
    /// ends after the last wanted one.
    explicit GenerationOnly(const std::vector<bool>& wanted = {});

private:
    Redirection m_generator;
};

} // namespace clyde
