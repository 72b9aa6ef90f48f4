#pragma once

#include "plan/planner.h"
#include "toml/editor.h"

#include "experiment/document.h"
#include <string>

namespace clyde {

/// The entries of a [defines] table that passes exactly these. Of two with one name, the later counts.
TomlEntries draftDefines(const std::vector<Define>& defines);

struct DraftFault {
    enum class Kind { Bounds, Memory, Other }; ///< Memory is a race, or a read of what was never written

    Kind kind = Kind::Other;
    std::string object; ///< the buffer or variable, if there is one
    SourceLocation place;
    std::string message;
};

/// What the simulator found in a launch.
struct DraftOutcome {
    std::vector<DraftFault> faults;
    bool isFinished = false;
};

using DraftTrial = std::function<DraftOutcome(const std::string& experimentText)>;

struct Draft {
    std::string text;
    Diagnostics assumptions; ///< on each line that has a fault in a more obvious launch
    Diagnostics doubts;      ///< as Report::draftDoubts
};

/// A first experiment, to be saved at `path`, that runs `kernel` (or the most suitable one if empty) with defaults
/// that suit its signature and body.
Result<Draft> draftExperiment(const std::string& path, const BuiltProgram& program, const std::string& kernel,
                              const DraftTrial& trial = {});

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
