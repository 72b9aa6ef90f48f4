#pragma once

#include "support/paths.h"

#include <functional>
#include <vector>

namespace clyde::test {

/// An input far above everyday size. It writes `k.cl` and `k.clyde.toml`.
struct LargeInput {
    const char* name;
    std::function<void(const ScratchFolder&)> write;
};

const std::vector<LargeInput>& largeInputs();

} // namespace clyde::test
