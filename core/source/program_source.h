#pragma once

#include "system/files.h"

#include <string>
#include <vector>

namespace clyde {

struct SourceFile {
    std::string path; ///< absolute
    std::string text; ///< without a byte-order mark

    bool operator==(const SourceFile&) const = default;
};

struct Define {
    std::string name;
    std::string value;

    bool operator==(const Define&) const = default;
};

/// All the text that a compiler sees. Builds use this snapshot, not the disk, so unsaved headers count.
struct ProgramSource {
    std::vector<SourceFile> sources;
    std::vector<SourceFile> headers;         ///< every file that an #include might reach
    std::vector<std::string> includeFolders; ///< in search order; absolute
    std::vector<Define> defines;
    std::vector<std::string> options;        ///< further build options, each with its operand: "-x clc++"
    std::vector<std::string> forcedIncludes; ///< the paths of the headers that -include puts before each unit

    /// The sources in order, each ending its last line.
    std::string joinedText() const;
    /// The file and line that a line of joinedText() came from.
    SourceLocation locateJoinedLine(int line) const;
    /// A source or header, by path.
    const SourceFile* findFile(std::string_view path) const;

    bool operator==(const ProgramSource&) const = default;
};

} // namespace clyde
