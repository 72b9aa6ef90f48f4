#pragma once

#include "base/shell_words.h"
#include "source/program_source.h"

#include <string>
#include <vector>

namespace clyde {

/// One build option, with its operand.
struct BuildOption {
    enum class Kind { Define, Undefine, Folder, LateFolder, ForcedInclude, Other };

    Kind kind = Kind::Other;
    std::string flag;      ///< "-I", "-x", "-cl-mad-enable"
    std::string operand;   ///< whether it was joined to the flag or not
    std::size_t start = 0; ///< the offsets of both in the text
    std::size_t end = 0;
};

/// The one reader of build options, typed or captured.
Result<std::vector<BuildOption>> splitBuildOptions(std::string_view text, Quoting quoting = Quoting::Options);

struct BuildOptions {
    std::vector<Define> defines;
    std::vector<std::string> includeFolders; ///< absolute
    std::vector<std::string> forcedIncludes; ///< as written; see findForcedInclude()
    std::vector<std::string> others;         ///< as ProgramSource::options
};

/// Sorts build options by kind. Folders are relative to `folder`.
Result<BuildOptions> sortBuildOptions(std::string_view text, const std::string& folder,
                                      Quoting quoting = Quoting::Options);

/// Text for an experiment's `options`.
std::string spellBuildOptions(std::vector<std::string> others, const std::vector<std::string>& forcedIncludes);

/// Whether one of ProgramSource::options chooses a C++ language.
bool choosesCpp(std::string_view option);

} // namespace clyde
