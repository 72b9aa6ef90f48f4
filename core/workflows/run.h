#pragma once

#include "engine/session.h"
#include "experiment/paths.h"
#include "plan/report.h"

#include <optional>
#include <string>
#include <vector>

namespace clyde {

/// What an editor adds to a request.
struct Editing {
    bool isTrusted = false;   ///< the user has built or run the experiment, and not only opened it
    bool mayRunScript = true; ///< otherwise only what it has given before is used
    /// Fits the experiment to changed signatures instead of refusing it; see Report::experimentText.
    bool adoptsSignatures = false;
    std::vector<KernelInfo> earlierKernels; ///< the signatures that the experiment was last fitted to, if known
    std::string lookedAt;                   ///< the buffer to read back first
    /// Called on the session's thread with that buffer's result, where the rest of the report takes a while longer.
    std::function<void(const std::shared_ptr<const Plan>&, const EarlyResult&)> showEarly;
};

struct Request {
    /// One experiment file, or source files, which get a drafted experiment.
    std::vector<std::string> files;
    TextOverlay unsaved;
    Overrides overrides;
    std::string device; ///< a DeviceInfo::id, or what `--device` takes; empty for the default
    std::string host;   ///< the ssh destination whose devices `device` chooses from, unless that is a remote one's id
    std::optional<std::uint64_t> subGroupSize; ///< on the simulator
    std::string kernel;                        ///< the one to draft an experiment for
    Timeout timeout;                           ///< for each wait on a driver
    /// The buffers whose data the report holds; all of them if absent.
    std::optional<std::vector<std::string>> wantedData;
    std::optional<std::uint64_t> stopAfter; ///< launches to run; all of them if absent
    /// A run of the same plan that stopped no later than `stopAfter`, to go on from.
    ReportPointer resumeFrom;
    std::optional<Editing> editing; ///< absent for a command, which is trusted since it was given
};

/// The devices of the machine that `request` is for.
const DeviceList& devicesFor(Session& session, const Request& request);

/// Builds the program. Launches nothing.
Report buildProgram(Session& session, const Request& request);

/// Builds source files and gives a first experiment for them as Report::experimentText. Launches nothing.
Report draftExperimentFor(Session& session, const Request& request);

/// Builds and plans, so that the report has signatures, buffers and launch errors. Launches nothing.
Report prepareExperiment(Session& session, const Request& request);

/// Runs a prepared plan if only that can tell the numbers of its launches, and puts them in the plan. If the run fails,
/// they are right up to the end of the first loop with `until`.
void settleLoops(Session& session, const Request& request, Report& report);

/// Has the driver do ahead, in the background, what it would do at the first launches of a prepared plan.
/// Launches nothing.
void generateCodeAhead(Session& session, const Report& prepared);

/// Builds, plans, runs from the declared contents, and applies the checks.
Report runExperiment(Session& session, const Request& request);

} // namespace clyde
