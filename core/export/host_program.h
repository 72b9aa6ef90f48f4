#pragma once

#include "plan/input_files.h"
#include "plan/report.h"

namespace clyde {

enum class HostLanguage { Cpp, Python };

struct HostFile {
    std::string path; ///< relative
    Bytes contents;
};

/// A stand-alone program that does what the report's plan does; its main file comes first. `overrides` are those that
/// the plan was made with.
Result<std::vector<HostFile>> generateHostProgram(const Report& report, HostLanguage language);

/// A file that saving would replace, and that is not as an earlier export left it; else "".
std::string findEndangeredFile(const std::vector<HostFile>& files, const std::string& folder);
/// After an error, the files that were there are as they were.
Result<> saveHostProgram(const std::vector<HostFile>& files, const std::string& folder, const InputFiles& inputs);

/// The shell command that builds and runs a saved program.
std::string commandToRun(HostLanguage language, const std::string& folder);

} // namespace clyde
