#pragma once

#include "diagnostics/diagnostic.h"
#include "source/program_source.h"

namespace clyde {

/// A macro that a program expects its host to pass.
struct MissingDefine {
    std::string name;
    std::string role;        ///< "a type"
    SourceLocation location; ///< its first use
    Define standIn;          ///< lets a compiler read on, and means nothing
};

/// The defines that explained `diagnostics` show to be missing. A name that looks like a slip counts only beside one
/// that does not, or if the program `lacksOthers`.
std::vector<MissingDefine> findMissingDefines(const Diagnostics& diagnostics, const ProgramSource& program,
                                              bool lacksOthers);

/// One error that lists `missing`, then those of `diagnostics` that are among `remaining` too, which were found with
/// the stand-ins.
Diagnostics listMissingDefines(Diagnostics diagnostics, const std::vector<MissingDefine>& missing,
                               const Diagnostics& remaining);

} // namespace clyde
