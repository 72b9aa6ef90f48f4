#pragma once

#include "source/program_source.h"

#include <string>
#include <vector>

namespace clyde {

/// A compiler's output, tidied for reading.
struct Listing {
    std::string language; ///< "LLVM IR"
    bool isFromDriver = false;
    std::string provenance; ///< a sentence on who made it
    std::string text;
    std::vector<SourceLocation> origins; ///< the source line of each line of `text`; empty where unknown
};

/// Each of these reads one kind of output. Line information becomes origins, and a comment where the line changes.
/// `isJoined` says that a file which is not known by name is the program's sources joined.
Listing readPreprocessed(std::string_view text, const ProgramSource& program);
Listing readLlvmIr(std::string_view text, const ProgramSource& program, bool isJoined);
/// PTX or a CPU's assembly, with .file and .loc directives.
Listing readAssembly(std::string_view text, const ProgramSource& program, bool isJoined);
/// What `objdump --disassemble --line-numbers` prints.
Listing readDisassembly(std::string_view text, const ProgramSource& program, bool isJoined);

} // namespace clyde
