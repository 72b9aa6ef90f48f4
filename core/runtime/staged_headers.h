#pragma once

#include "source/program_source.h"

#include <string>
#include <vector>

namespace clyde {

/// A copy of a program's headers below the working directory, for the length of one build. Drivers then see
/// unsaved text, and an include path never holds a character that they cannot take.
class StagedHeaders {
public:
    /// Throws std::filesystem::filesystem_error or std::ios::failure.
    explicit StagedHeaders(const ProgramSource& program);
    ~StagedHeaders();
    StagedHeaders(const StagedHeaders&) = delete;
    StagedHeaders& operator=(const StagedHeaders&) = delete;

    std::string includeOptions() const;

private:
    std::vector<std::string> m_folders;
    bool m_hasForcedIncludes;
};

/// What stands before a unit's text in place of -include, which few drivers know; or "".
std::string preambleOf(const ProgramSource& program);
/// For a log that counts the preamble among the lines of "<kernel>".
std::string withoutPreambleLines(std::string_view log, const ProgramSource& program);

/// `log` with the program's real include folders in place of the staged ones.
std::string withRealPaths(std::string log, const std::vector<std::string>& folders);

} // namespace clyde
