#pragma once

#include "plan/planner.h"
#include "toml/editor.h"

#include "experiment/document.h"
#include <string>

namespace clyde {

/// The entries of a [defines] table that passes exactly these. Of two with one name, the later counts.
TomlEntries draftDefines(const std::vector<Define>& defines);

/// The text of a first experiment, to be saved at `path`, that runs `kernel` (or the most suitable one if empty)
/// with defaults that suit its signature and body.
Result<std::string> draftExperiment(const std::string& path, const BuiltProgram& program, const std::string& kernel);

/// `text` with the least edits that fit it to the kernels' present signatures: new parameters get defaults, and
/// arguments of parameters that are gone are dropped. Every other setting and comment stays.
/// `before` holds the kernels that the text was last fitted to. With them, only what changed since is touched, and
/// changes of type and of order are followed too.
std::string adoptSignatures(const std::string& path, const std::string& text, const BuiltProgram& program,
                            const std::vector<KernelInfo>& before = {});

/// Has a step launch `kernel`, with the buffers and params of the same names and defaults for the rest.
Result<> assignKernel(ExperimentDocument& experiment, const TomlPath& step, const KernelInfo& kernel,
                      const BuiltProgram& program);

/// Gives one parameter of a step its default, in place of any argument that it has.
Result<> assignDefault(ExperimentDocument& experiment, const TomlPath& step, const KernelInfo& kernel,
                       std::size_t parameter, const BuiltProgram& program);

} // namespace clyde
