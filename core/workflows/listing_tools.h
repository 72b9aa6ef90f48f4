#pragma once

#include "diagnostics/compiler.h"
#include "engine/control.h"
#include "protocol/clang_program.h"

namespace clyde {

// The outside programs that turn source and binaries into text. A stop request ends them.

enum class ClangOutput { Preprocessed, Ir, HostAssembly };

/// What clang makes of the program; of each in turn, for linked sources. Line information names the user's files.
Result<std::vector<std::string>> compileWithClang(const JobControl& control, const ClangProgram& program,
                                                  ClangOutput output);
Result<std::string> bitcodeToText(const JobControl& control, std::string_view bitcode);
/// `text` as clang-format lays it out, by the .clang-format that applies to `path`. Includes keep their order.
Result<std::string> formatSource(const JobControl& control, const std::string& path, std::string_view text,
                                 const std::optional<LineRange>& lines = {});
Result<std::string> disassemble(const JobControl& control, std::string_view elfImage);

} // namespace clyde
