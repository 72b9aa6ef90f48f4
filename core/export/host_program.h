#pragma once

#include "plan/report.h"

namespace clyde {

enum class HostLanguage { Cpp, Python };

struct HostFile {
    std::string path; ///< relative
    Bytes contents;
};

/// A stand-alone program that does what the report's plan does; its main file comes first. `overrides` are those that
/// the plan was made with.
Result<std::vector<HostFile>> generateHostProgram(const Report& report, const Overrides& overrides,
                                                  HostLanguage language);

/// Writes nothing if that would lose a file which an earlier export did not leave just so, unless `overwrite`.
Result<> saveHostProgram(const std::vector<HostFile>& files, const std::string& folder, bool overwrite);

/// The shell command that builds and runs a saved program.
std::string commandToRun(HostLanguage language, const std::string& folder);

} // namespace clyde
