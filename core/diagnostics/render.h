#pragma once

#include "diagnostics/diagnostic.h"

#include <functional>
#include <optional>
#include <string>

namespace clyde {

/// A file's text without a byte-order mark, or nothing if it is not to be had.
using TextLookup = std::function<std::optional<std::string>(const std::string& path)>;

/// `file:line:column: severity: message`, then the source line, a caret, help, fixes and children, for a terminal.
/// Noise is left out, every line is ended, and each file is asked for once.
std::string renderDiagnostics(const Diagnostics& diagnostics, const TextLookup& textOf, bool colour);

/// Each diagnostic followed by its notes and follow-on errors, without include steps and details.
std::vector<const Diagnostic*> flattened(const Diagnostics& diagnostics);

} // namespace clyde
