#pragma once

// Completion and hover help in an experiment's text, which may be half typed.

#include "device/kernel_info.h"
#include "experiment/keys.h"

namespace clyde {

struct ExperimentWord {
    std::string word;
    std::string detail;
    std::string text; ///< to insert, with "$0" for the caret; the word if empty
};

/// What may be typed as the word that starts at `offset`.
std::vector<ExperimentWord> wordsForExperiment(std::string_view text, std::size_t offset,
                                               const std::vector<KernelInfo>& kernels);

/// The key that `word` is, if it starts at `offset`; or null.
const Key* keyWrittenAt(std::string_view text, std::size_t offset, std::string_view word);

} // namespace clyde
