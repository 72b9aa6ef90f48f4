#pragma once

#include "diagnostics/diagnostic.h"
#include "source/program_source.h"

#include <functional>
#include <optional>

namespace clyde {

// What clang says of a program. Types are as it prints them. What a macro makes is placed at the macro's use.

struct LineRange {
    std::string file;
    int first = 0;
    int last = 0;
};

struct FunctionFacts {
    struct Callee {
        std::string id;
        SourceLocation location; ///< of the first call
    };

    std::string name;
    std::string id; ///< the same for each declaration of one function, and not for its overloads
    SourceLocation location;
    bool isKernel = false;
    bool isDefinition = false;
    bool isExported = false;
    std::vector<Callee> callees;
    SourceLocation largestLocalArray;
};

/// One that lasts as long as its program, and can be written.
struct VariableFacts {
    std::string name;
    SourceLocation location;
    bool isInFunction = false;
};

struct InclusionFacts {
    std::string header;
    SourceLocation location; ///< of its name in the #include; empty for -include
};

struct CallFacts {
    std::string name;
    SourceLocation location;
    std::vector<std::string> argumentTypes;           ///< "" where an argument is faulty
    std::vector<std::vector<std::string>> candidates; ///< the parameter types of the callee, or else of each overload
};

struct MacroFacts {
    SourceLocation place;    ///< that was asked about
    SourceLocation location; ///< of the outermost use that holds it
    std::string use;
    std::string expansion;
};

struct CompilerFacts {
    bool isComplete = false; ///< false if clang did not answer, or missed a header
    std::vector<FunctionFacts> functions;
    std::vector<VariableFacts> variables;
    std::vector<InclusionFacts> inclusions;
    std::vector<LineRange> inactive;

    // These are only from the lines of the places that were asked about.
    std::vector<CallFacts> calls;
    std::vector<MacroFacts> macros;
    Diagnostics diagnostics;

    /// Whether the preprocessor keeps a line of `program`.
    bool keeps(const SourceLocation& place, const ProgramSource& program) const;
};

/// The language that a device offers. Versions are written 120, 200, 300.
struct Dialect {
    int version = 0; ///< of this build
    int newestVersion = 0;
    std::vector<std::string> extensions; ///< with OpenCL C 3.0's features
};

/// The way to clang, which lives in a process of its own. Without it, there is only the help that tokens can give.
struct Compiler {
    std::function<CompilerFacts(const ProgramSource&, const std::vector<SourceLocation>& places)> ask =
        [](const ProgramSource&, const std::vector<SourceLocation>&) { return CompilerFacts(); };
    std::optional<Dialect> device; ///< unknown for someone else's log
    Dialect simulator;
};

} // namespace clyde
