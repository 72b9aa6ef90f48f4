#pragma once

#include <vector>

namespace clyde {

/// PoCL loads each version of a kernel that it generates, even when it is only asked for a binary, and loading runs
/// whatever start-up code the kernel's inline assembly declares. While this lives, the calling thread's versions
/// reach PoCL's disk cache without being loaded.
class GenerationOnly {
public:
    /// With `wanted`, which has an entry for each version in PoCL's order, the others are skipped and the process
    /// ends after the last wanted one.
    explicit GenerationOnly(std::vector<bool> wanted = {});
    ~GenerationOnly();
    GenerationOnly(const GenerationOnly&) = delete;
    GenerationOnly& operator=(const GenerationOnly&) = delete;
};

} // namespace clyde
