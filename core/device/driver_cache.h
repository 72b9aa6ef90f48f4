#pragma once

// PoCL keeps bitcode and machine code on disk. It cannot build without room there, and it trusts what it finds.

namespace clyde {

/// Whether PoCL's cache can be written to, and has room for a build.
bool poclCacheIsUsable();

/// Removes the files in it that are cut short or are something else, as after a power cut. True if there were any.
bool removeDamagedPoclFiles();

} // namespace clyde
