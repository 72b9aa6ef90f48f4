#pragma once

#include "bench/history.h"
#include "cli/output.h"

namespace clyde {

/// What `clyde bench` does with the history instead of timing.
struct HistoryOptions {
    bool lists = false;
    std::optional<std::uint64_t> diff;
    std::optional<std::uint64_t> pin;
    std::optional<std::uint64_t> restore;

    bool isAsked() const { return lists || diff || pin || restore; }
};

void addHistoryOptions(Syntax& syntax, HistoryOptions& options);
int workOnHistory(const Options& options, const HistoryOptions& asked);

/// Adds a bench to its experiment's history, and says how it compares with the pinned run.
void recordInHistory(BenchReport& bench, const Request& request, CommandOutput& output);

} // namespace clyde
