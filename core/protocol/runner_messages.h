#pragma once

#include "plan/report.h"
#include "plan/samples.h"
#include "protocol/observation.h"

#include <string>
#include <variant>
#include <vector>

namespace clyde {

// Requests. `device` is a DeviceInfo::indexInDriver. Each but WarmUp gets one answer, or a Refusal.

struct ListDevices {};

/// Loads the compiler ahead of need.
struct WarmUp {
    int device = 0;
};

struct BuildRequest {
    int device = 0;
    ProgramPlan program;
    bool isInteractive = false; ///< from now on, spend no time on making later processes start faster
};

/// For the simulator only.
struct BodiesRequest {
    ProgramPlan program;
    std::vector<std::string> kernels;
};

struct BinaryRequest {
    int device = 0;
    ProgramPlan program;
};

struct ExecuteRequest {
    int device = 0;
    Plan plan;
    std::vector<bool> wantedData; ///< for each buffer
    std::uint64_t firstLaunch = 0;
    std::uint64_t endLaunch = 0;
    /// For each buffer, its contents before `firstLaunch` where those are not the declared ones; or empty.
    std::vector<std::optional<Array>> resumedContents;
    /// For the simulator alone. No buffer then stays on the device afterwards.
    std::optional<Observation> observation;
    /// Launches the timed span again and again, each time from the contents that it first started from. Results and
    /// checks are those of the last repeat. A first pass that overruns is not repeated.
    std::optional<RepeatRule> repeats;
    bool timesOnly = false;              ///< the answer has no buffers and no checks
    std::optional<std::size_t> lookedAt; ///< the buffer to read back first; see Progress::early
    /// Launches nothing. The driver generates the code of the launches meanwhile, and the answer is empty.
    bool onlyPrepares = false;

    /// Its observation may leave work-groups out, so the answer has no buffers and no checks.
    bool isSampled() const;
    /// Such a run leaves a large buffer for the simulator to fill where it is touched.
    bool fillsOnDemand(std::size_t buffer) const;
};

using RunnerRequest = std::variant<ListDevices, WarmUp, BuildRequest, BinaryRequest, BodiesRequest, ExecuteRequest>;

// Answers.

struct DeviceAnswer {
    std::vector<std::string> platforms;
    std::vector<DeviceInfo> devices; ///< platformIndex counts within this driver
};

struct BuildLog {
    std::optional<std::size_t> source; ///< the one that was compiled apart, if so
    std::string text;
    bool failed = false;
};

struct BuildAnswer {
    std::vector<BuildLog> logs;
    std::vector<KernelInfo> kernels;
    std::uint64_t timeNs = 0;
    bool cached = false;
    bool hasVariables = false; ///< the driver reports program-scope variables

    bool failed() const { return std::ranges::any_of(logs, &BuildLog::failed); }
};

struct BodiesAnswer {
    KernelBodies bodies;
};

struct BinaryAnswer {
    std::string binary;
};

/// Writes into one of a buffer's guard zones.
struct Overrun {
    std::size_t buffer = 0;
    std::optional<std::size_t> step; ///< the launch after which it was first seen, where that is known
    std::int64_t first = 0;          ///< elements; negative before the buffer
    std::int64_t last = 0;
    bool fillsZone = false; ///< the writes reach the zone's far end, and may go on
};

struct ExecuteAnswer {
    RunResult run;
    std::vector<Overrun> overruns;
    Samples samples; ///< for a request with `repeats`
};

struct Refusal {
    Status status = Status::DriverError;
    Error error;
};

// Notices, which may come before an answer.

/// The buffer that is looked at, sent ahead of an answer that will take a while longer.
struct EarlyResult {
    std::size_t buffer = 0;
    BufferResult result;
};

/// What the runner is about to do, so that a crash can be put down to it.
struct Progress {
    enum class Phase { Preparing, Formula, Launching, Collecting };

    Phase phase = Phase::Preparing;
    SourceLocation formula;
    std::vector<std::size_t> steps; ///< those that may be on the device
    std::uint64_t launchesDone = 0;
    std::optional<double> partOfLaunch; ///< how much of the next is done, which only the simulator knows
    std::uint64_t repeatsDone = 0;      ///< passes over the timed span, where the request has `repeats`
    std::optional<EarlyResult> early;
};

struct Printed {
    std::string text;
    std::uint64_t bytesCut = 0; ///< so far in this request
};

/// A kernel touched memory that does not exist; the runner is about to die.
struct BadAccess {
    std::optional<std::size_t> buffer; ///< the one nearby; absent for a null pointer
    std::int64_t element = 0;
};

using RunnerMessage =
    std::variant<DeviceAnswer, BuildAnswer, BinaryAnswer, BodiesAnswer, ExecuteAnswer, Refusal, Progress, Printed,
                 BadAccess, FoundFaults, GroupTrace, FoundWriter, FoundSpenders, Coverage, LaunchCounts>;

std::string encode(const RunnerRequest& request);
std::string encode(const RunnerMessage& message);
Result<RunnerRequest> decodeRunnerRequest(std::string_view payload);
Result<RunnerMessage> decodeRunnerMessage(std::string_view payload);

/// Equal for equal values and for no others, so fit to hash into a cache key. Arrays' stored bytes are left out.
std::string fingerprint(const ProgramPlan& program);
std::string fingerprint(const BufferPlan& buffer);

} // namespace clyde
