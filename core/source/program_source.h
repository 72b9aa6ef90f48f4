#pragma once

#include "source/mapped_text.h"
#include "system/files.h"

#include <string>
#include <vector>

namespace clyde {

/// Why a string that holds a kernel is no part of the program.
struct Omission {
    SourceLocation location;
    std::string reason;

    bool operator==(const Omission&) const = default;
};

/// How OpenCL C stands in the string literals of a file; see embedded_source.h.
struct Embedding {
    std::string hostText;
    std::vector<Stretch> stretches; ///< of SourceFile::text
    MappedText code;                ///< as the host passes it to OpenCL
    std::vector<Omission> omissions;

    bool operator==(const Embedding&) const = default;
};

struct SourceFile {
    std::string path; ///< absolute
    std::string text; ///< what a compiler reads, without a byte-order mark
    std::optional<Embedding> embedding;

    /// What the file holds, and so what the user sees.
    const std::string& written() const { return embedding ? embedding->hostText : text; }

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
    std::vector<std::string> options;          ///< further build options, each with its operand: "-x clc++"
    std::vector<std::string> forcedIncludes;   ///< the paths of the headers that -include puts before each unit
    std::vector<std::string> computedIncludes; ///< the names that clang found `#include MACRO` to give
    bool hasComputedIncludes = false;

    /// The sources in order, each ending its last line.
    std::string joinedText() const;
    /// The file and line that a line of joinedText() came from.
    SourceLocation locateJoinedLine(int line) const;
    /// The sources, then the headers, each as its file holds it.
    std::vector<SourceFile> writtenFiles() const;
    /// A source or header, by path.
    const SourceFile* findFile(std::string_view path) const;

    bool operator==(const ProgramSource&) const = default;
};

} // namespace clyde
