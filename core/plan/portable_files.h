#pragma once

#include "source/program_source.h"

namespace clyde {

/// A program's headers, moved below one folder so that every #include still finds the same file.
struct PortableHeaders {
    std::vector<SourceFile> files;           ///< with relative paths
    std::vector<std::string> includeFolders; ///< relative, and in characters that any driver takes
    std::vector<std::string> forcedIncludes; ///< relative
};

PortableHeaders makePortable(const ProgramSource& program, const std::string& folder);

/// `name` with '_' for each character that is not a letter, a digit, '-', '.' or '/'.
std::string plainName(std::string_view name);

} // namespace clyde
