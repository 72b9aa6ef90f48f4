#pragma once

// A driver that is killed cannot remove its temporary files. Most drivers make them in TMPDIR, which is inside the
// runner's folder. PoCL makes them in its cache, among those of other programs, so the runner keeps a list of them.

#include <string>

namespace clyde {

/// In a runner's folder: the list, with a zero byte after each path, and TMPDIR.
constexpr const char* temporaryFileList = "temporary-files";
constexpr const char* runnerTemporaryFolder = "tmp";

/// Removes the files on the list in this runner's folder, and those that the compiler named after them.
void removeListedTemporaryFiles(const std::string& runnerFolder);

} // namespace clyde
