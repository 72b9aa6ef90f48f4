#pragma once

#include "source/program_source.h"

#include <string>
#include <vector>

namespace clyde {

/// What to build.
struct ProgramPlan {
    enum class Kind { Joined, Linked, Binary, Spirv, Builtin };

    Kind kind = Kind::Joined;
    ProgramSource source;                      ///< only its defines and options unless Joined or Linked
    SourceFile module;                         ///< the bytes of a Binary or Spirv file
    std::vector<std::string> builtinKernels;   ///< for Builtin
    std::vector<std::string> simulatorOptions; ///< what makes the simulator build as the chosen device does
    bool isMeantToFail = false;                ///< its log is all that is wanted, and so is worth keeping

    bool operator==(const ProgramPlan&) const = default;
};

} // namespace clyde
