#pragma once

#include "data/statistics.h"
#include "diagnostics/diagnostic.h"
#include "diagnostics/missing_defines.h"
#include "plan/planner.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clyde {

enum class Status { Ok, BuildFailed, CheckFailed, FaultsFound, Invalid, Crashed, TimedOut, DriverError, Stopped };

/// "ok", "build-failed", ...
std::string_view nameOf(Status status);

/// One command on the queue. Times are nanoseconds on the device's clock, from when the first was queued.
struct CommandTiming {
    enum class Kind { Upload, Kernel, Download };

    Kind kind = Kind::Kernel;
    std::string name;        ///< of the buffer or kernel
    std::uint64_t bytes = 0; ///< moved, for a transfer
    std::uint64_t queued = 0;
    std::uint64_t submitted = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t launch = 0; ///< its number, for a kernel
};

/// All launches of one of Plan::steps.
struct StepTiming {
    std::uint64_t launches = 0;
    std::uint64_t totalNs = 0; ///< start to end, summed
    std::uint64_t minNs = 0;
    std::uint64_t maxNs = 0;
    std::uint64_t firstLaunchCostNs = 0; ///< wall time of its first launch beyond start to end: code generation
};

/// What one of Plan::buffers holds after the run.
struct BufferResult {
    Statistics statistics;
    bool changed = false;                        ///< differs from its declared contents
    std::optional<std::uint64_t> firstNotFinite; ///< if changed: its first element with a NaN, or else an infinity
    /// The next two are present for buffers whose data was asked for.
    std::optional<Array> before; ///< the declared contents, formulas included
    std::optional<Array> after;
};

/// An input that a step under test changed before the reference side of a check took it.
struct SpoiledInput {
    std::size_t buffer = 0;
    std::size_t step = 0;
    std::optional<std::size_t> reader; ///< absent where the check compares with the buffer itself
};

/// The outcome of one of Plan::checks. One that proves nothing fails, even with no mismatch.
struct CheckResult {
    bool passed = false;
    Comparison comparison;
    std::optional<Array> expected;          ///< present with the buffer's data, except for a sum or a property
    Tolerance tolerance;                    ///< the one that was applied
    bool wasUntouched = false;              ///< an output was left as declared, which narrows the default tolerance
    std::optional<std::size_t> columnOfNan; ///< one whose computed expected values are all NaN
    std::optional<SpoiledInput> spoiled;

    bool provesNothing() const { return columnOfNan || spoiled; }
};

/// What the device did with a plan.
struct RunResult {
    std::uint64_t launchesDone = 0;
    std::vector<StepTiming> steps;
    std::vector<CommandTiming> commands; ///< every transfer, and the first launches
    std::uint64_t commandsLeftOut = 0;
    std::vector<BufferResult> buffers;
    std::vector<CheckResult> checks; ///< empty unless the run reached its last launch
    std::optional<Sequence> settled; ///< for a plan with open loops, its sequence as the run found it
};

struct BuildSummary {
    std::string log;
    std::uint64_t timeNs = 0;
    bool cached = false; ///< no compiler ran
};

/// All that came of one request. Parts that it never reached are empty.
struct Report {
    Status status = Status::Ok;
    Diagnostics diagnostics;
    std::optional<DeviceInfo> device;
    std::optional<ProgramPlan> source; ///< the text that diagnostics refer to
    std::optional<BuildSummary> build;
    std::vector<MissingDefine> missingDefines;   ///< why the build failed, where that is why
    std::shared_ptr<const BuiltProgram> program; ///< if the build succeeded
    std::string experimentPath;
    std::string experimentText; ///< as used: drafted, or fitted to new signatures, where the request allowed that
    bool isDrafted = false;     ///< the launch is a guess from the kernel alone
    Diagnostics draftDoubts;    ///< for lines where a fault may be the draft's own, which value to look at
    std::shared_ptr<const Experiment> experiment; ///< what that text says, with the overrides; set with the plan
    std::shared_ptr<const Plan> plan;
    std::optional<RunResult> run;
    std::string output;               ///< what the script and the kernels printed
    std::uint64_t outputBytesCut = 0; ///< printed beyond the limit
    std::optional<SourceFile> script;
    std::string scriptOutput;             ///< the start of `output`
    std::vector<std::string> scriptFiles; ///< those that it read
};

using ReportPointer = std::shared_ptr<const Report>;

/// Start to end, summed over the steps that are timed. `report` has run results.
std::uint64_t kernelTimeOf(const Report& report);

} // namespace clyde
