#pragma once

namespace clyde {

/// Each large result holds a file descriptor, here and in the runner, and desktops allow only 1,024 at first.
void raiseOpenFileLimit();

/// For a user's program that Clyde starts. Safe between fork and exec.
void restoreOpenFileLimit();

} // namespace clyde
