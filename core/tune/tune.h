#pragma once

#include "tune/record.h"
#include "workflows/run.h"

namespace clyde {

constexpr std::uint64_t mostTuneTrials = 100'000;

struct TuneOptions {
    bool localSizes = false; ///< search those even though the experiment has [tune.values]
    std::optional<std::uint64_t> budget;
    std::uint64_t seed = 0;
    std::optional<std::size_t> jobs;
    std::optional<Shard> shard;
    /// Where results are kept up to date. If empty, those of an unfinished search are kept in the user's cache.
    std::string resultsFile;
    bool resumes = false;
    /// Results files of shards, which take the place of a search.
    std::vector<std::string> merged;
    /// Gets the record so far, a few times a second, on any thread.
    std::function<void(const TuneRecordPointer&)> updated;
};

struct TuneReport {
    Report report;
    TuneRecordPointer record; ///< null if the search never began
};

/// Searches [tune.values], or else the local sizes, for the fastest configuration that is right.
/// Request::timeout is for each run. Builds get that too, but at least 30 seconds.
TuneReport tuneExperiment(Session& session, const Request& request, const TuneOptions& options);

} // namespace clyde
