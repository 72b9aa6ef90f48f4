#pragma once

#include <string>

namespace clyde {

/// A place in a file. Lines and columns count from 1, columns in characters. Empty or 0 means unknown.
struct SourceLocation {
    std::string file;
    int line = 0;
    int column = 0;
    int length = 0; ///< characters to mark, on this line

    bool operator==(const SourceLocation&) const = default;
};

} // namespace clyde
