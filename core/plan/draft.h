#pragma once

#include "plan/planner.h"

#include <string>

namespace clyde {

/// NAME.clyde.toml for NAME.cl.
std::string experimentPathFor(const std::string& sourcePath);

/// The text of a first experiment, to be saved at `path`, that runs `kernel` (or the most suitable one if empty)
/// with defaults that suit its signature and body.
Result<std::string> draftExperiment(const std::string& path, const BuiltProgram& program, const std::string& kernel);

/// `text` with the least edits that fit it to the kernels' present signatures: new parameters get defaults, and
/// arguments of parameters that are gone are dropped. Every other setting and comment stays.
std::string adoptSignatures(const std::string& path, const std::string& text, const BuiltProgram& program);

} // namespace clyde
