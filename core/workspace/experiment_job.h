#pragma once

#include "workflows/check.h"
#include "workspace/fingerprint.h"

namespace clyde {

/// A smaller size to check than the experiment's own.
struct CheckSize {
    std::optional<Define> setting;
    std::optional<std::uint64_t> groups;

    bool operator==(const CheckSize&) const = default;
};

/// The work whose answers a workspace keeps for an experiment.
struct ExperimentJob {
    enum class Kind { Prepare, Build, Run, Check };

    Kind kind = Kind::Prepare;
    /// The user asked for this very job with Run, Build or Check, as opposed to typing, Live or the scrubber.
    bool isCommand = false;
    std::string experiment;
    std::optional<std::uint64_t> stopAfter;
    CheckSize checkSize;
};

struct JobAnswer {
    ExperimentJob job;
    JobInput input; ///< without the unsaved text and the run to resume
    ReportPointer report;
    Fingerprint fingerprint;
    CheckSummary check; ///< for a Check
    /// The report's errors come from changed signatures, which Run or Build would adopt.
    bool awaitsAdoption = false;
};

using JobAnswerPointer = std::shared_ptr<const JobAnswer>;

/// Blocks, so it is for an engine's worker thread.
JobAnswerPointer performJob(Session& session, const ExperimentJob& job, JobInput input);

} // namespace clyde
