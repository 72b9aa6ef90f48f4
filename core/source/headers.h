#pragma once

#include "source/program_source.h"

namespace clyde {

/// The most that a program's sources, and again its headers, may hold together.
constexpr std::uint64_t maxProgramTextSize = 2 * maxTextFileSize;

/// The path of the file that `-include name` means: in `folder`, or else in one of the program's include folders.
Result<std::string> findForcedInclude(const std::string& name, const std::string& folder, const ProgramSource& program,
                                      const TextOverlay& overlay);

/// Fills `program.headers` with its forced includes, and by following #include. Conditions are not evaluated, and a
/// computed include follows `program.computedIncludes` and every name that a macro could give it. A missing header is
/// left for the compiler to report. Fails, keeping the headers found until then, at a limit or at a pipe or device, on
/// which a compiler would wait.
Result<> collectHeaders(ProgramSource& program, const TextOverlay& overlay);

} // namespace clyde
