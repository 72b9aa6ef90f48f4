#pragma once

#include "bench/bench.h"

namespace clyde {

/// One run of an experiment, with the text that it was made from.
struct HistoryEntry {
    enum class Kind { Run, Bench, BeforeRestore };

    std::uint64_t number = 0; ///< from 1, within its experiment
    Kind kind = Kind::Run;
    std::int64_t when = 0; ///< seconds since 1970
    std::string device;    ///< its name
    std::string variant;
    std::string settings; ///< what the command line replaced: "n=1024"
    Status status = Status::Ok;
    Estimate time;
    std::uint64_t timerResolutionNs = 0;
    std::vector<SourceFile> files; ///< the experiment, sources and headers
    bool isPinned = false;
};

/// The entry for a run that has a plan. It has no time if the run has no results.
HistoryEntry historyEntryOf(const Report& run, const Request& request);
/// An entry for each that was timed; none for a sweep.
std::vector<HistoryEntry> historyEntriesOf(const BenchReport& bench, const Request& request);

/// A unified diff of each file of `after` that `before` has otherwise.
std::string diffFiles(const std::vector<SourceFile>& before, const std::vector<SourceFile>& after);
/// "+3 -1" lines, or "" for an empty diff.
std::string summariseDiff(std::string_view diff);
/// "bench, tiled, n=1024"
std::string describeKind(const HistoryEntry& entry);
/// "1.32x faster". Empty unless both were timed and right. Single runs show no clear difference, only a ratio.
std::string compareWithPinned(const HistoryEntry& entry, const HistoryEntry& pinned);

/// One experiment's runs, kept in the user's data folder. Several processes may use it at once.
class History {
public:
    static constexpr std::size_t capacity = 200;
    static constexpr std::size_t largestText = 4 << 20; ///< of one entry; more is refused

    explicit History(const std::string& experimentPath);

    /// Oldest first. Entries that cannot be read are left out.
    std::vector<HistoryEntry> entries() const;
    /// Of the entries, in order.
    std::vector<std::uint64_t> numbers() const;
    Result<HistoryEntry> find(std::uint64_t number) const;
    std::optional<HistoryEntry> pinned() const;

    /// Numbers and dates it. A run replaces the newest if that is an unpinned run of the same text on the same
    /// device. Past the capacity, the oldest that is not pinned goes.
    Result<std::uint64_t> add(HistoryEntry entry) const;
    /// Makes it the one baseline; 0 leaves none.
    Result<> pin(std::uint64_t number) const;
    /// Writes its files back, after adding an entry that has their present text. Gives the paths that changed.
    Result<std::vector<std::string>> restore(std::uint64_t number) const;

private:
    std::uint64_t pinnedNumber() const;
    std::string pathOf(std::uint64_t number) const;

    std::string m_folder;
};

} // namespace clyde
