#pragma once

// Finds the students' work in what they handed in.

#include "base/result.h"

#include <string>
#include <vector>

namespace clyde {

struct HandedIn {
    /// Absolute paths, one for each row of the marks. A student who handed in no kernel has one all the same.
    std::vector<std::string> submissions;
    std::vector<std::string> leftOut; ///< what is not taken for a student's work, though it might be
};

/// The paths, with each folder replaced by the submissions below it, sorted.
Result<HandedIn> findSubmissions(const std::vector<std::string>& paths);

/// Fails for a submission that is no kernel file at all: a link, a folder, an archive or a document.
Result<> checkIsKernelFile(const std::string& submission);

} // namespace clyde
