#pragma once

#include "capture/record/record.h"

namespace clyde {

/// A recorded program as an experiment has it.
struct CapturedProgram {
    std::vector<SourceFile> files;    ///< with relative paths
    std::vector<std::string> sources; ///< the paths of those that are sources
    std::string keys;                 ///< the lines that follow `sources`, and [defines]
    std::vector<std::string> notes;

    /// The top of an experiment's text.
    std::string head() const;
};

/// Its files are named after `stem`.
CapturedProgram captureProgram(const recording::Program& program, const std::string& stem);

} // namespace clyde
