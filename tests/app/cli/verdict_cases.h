#pragma once

#include "support/paths.h"

#include <string>
#include <vector>

namespace clyde::test {

/// Kernels and a check whose right verdict is known.
struct VerdictCase {
    std::string name;
    bool passes = false;
    std::string buffers; ///< "x = { ... }" on each line; a shape of 1,024 is added where there are no `values`
    /// On each line, "KERNEL(PARAMETERS) { BODY } KEYS". A kernel whose name starts with "ref" is not timed.
    std::string steps;
    std::string check;     ///< its keys
    std::string complaint; ///< part of what Clyde says about a failure
};

const std::vector<VerdictCase>& verdictCases();

/// Writes all the cases as one experiment, k.toml, with a check for each. Every name ends in its case's index.
void writeVerdictCases(const ScratchFolder& folder);

} // namespace clyde::test
