#pragma once

#include "device/device_info.h"
#include "device/kernel_body.h"
#include "device/kernel_info.h"
#include "diagnostics/diagnostic.h"
#include "experiment/experiment.h"
#include "plan/script.h"

#include <string>
#include <vector>

namespace clyde {

/// What the user changes for one request without editing the experiment.
struct Overrides {
    std::string variant;
    std::vector<Define> settings;            ///< `--set`: replaces a param or a define, which must exist
    std::vector<Define> defines;             ///< `-D`: adds or replaces a define, as typed
    std::vector<std::string> includeFolders; ///< `-I`; absolute
    std::string options;                     ///< appended to the experiment's
    std::uint64_t seed = 0;                  ///< `--seed`: added to the seed of all random contents
};

/// The experiment with its variant and the other overrides folded in.
Result<Experiment> applyOverrides(Experiment experiment, const Overrides& overrides);

/// What reading a program goes by, besides its experiment.
struct SourceHints {
    std::string kernel;                        ///< one that is wanted, though no step launches it yet
    std::vector<std::string> computedIncludes; ///< as in ProgramSource
};

/// Reads the sources and headers, evaluates the defines, and checks that the device can take this kind of program.
/// -D and -I among the options become defines and include folders.
Result<ProgramPlan> planProgram(const Experiment& experiment, const DeviceInfo& device, const TextOverlay& overlay,
                                const SourceHints& hints = {});

/// Names of the program's own types whose layouts makePlan() needs. Empty where only built-in types are used.
std::vector<std::string> typesNeeded(const Experiment& experiment, const std::vector<KernelInfo>& kernels);

/// A built program, as planning sees it.
struct BuiltProgram {
    ProgramPlan plan;
    DeviceInfo device;
    std::vector<KernelInfo> kernels;
    TypeTable types;
    bool hasVariables = false; ///< as in Plan
    KernelBodies bodies;       ///< where drafts may be needed, and the simulator can build the program
    Scope constants;           ///< the numbers of the source, and sizes of buffers, that the experiment uses
};

struct Planning {
    std::optional<Plan> plan; ///< absent if the experiment is invalid
    Diagnostics diagnostics;  ///< an error beside a plan is a fault that is certain before the run
};

/// Sizes the buffers, reads their files, binds the arguments, and validates every launch.
Planning makePlan(const Experiment& experiment, const BuiltProgram& program, Script* script = nullptr);

} // namespace clyde
