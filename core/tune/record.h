#pragma once

#include "tune/candidates.h"
#include "tune/space.h"

namespace clyde {

enum class TuneVerdict { Ok, BuildFailed, CheckFailed, NoOutput, FaultsFound, Invalid, Crashed, TimedOut, DriverError };
constexpr std::size_t verdictCount = 9;

/// "ok", "no-output", ...: a Status's name wherever there is one.
std::string_view nameOf(TuneVerdict verdict);
Status statusOf(TuneVerdict verdict);
/// For any status but Stopped.
TuneVerdict verdictOf(Status status);

/// What came of one configuration.
struct TuneTrial {
    ConfigIndex index = 0;
    TuneVerdict verdict = TuneVerdict::Ok;
    Error problem;
    std::vector<std::uint64_t> samplesNs;
    double timeNs = 0; ///< their median
    std::uint64_t buildNs = 0;
    bool wasDropped = false; ///< timing ended early, since it could not win
    bool wasRetimed = false; ///< the samples were taken in turns with the other leaders

    bool isOk() const { return verdict == TuneVerdict::Ok; }
    void setSamples(std::vector<std::uint64_t> samples);
};

/// A search, finished or not.
struct TuneRecord {
    Space space;
    std::string key; ///< the same for the same experiment, sources, data and space, on any machine
    std::string device;
    std::string driver;
    std::optional<Shard> shard;
    std::uint64_t total = 0;    ///< the trials that it has when it is complete
    std::uint64_t excluded = 0; ///< by constraints and the device's limits, where the space was listed
    bool isComplete = false;
    std::vector<TuneTrial> trials;
    std::optional<TuneTrial> baseline;   ///< the experiment as written, if that could be planned
    std::optional<ConfigIndex> original; ///< the same as a configuration. Its trial, once it has one, is the baseline

    /// The fastest trial that is right, of those that were retimed if any were; or null.
    const TuneTrial* best() const;
    /// Fastest first, then those that failed.
    std::vector<const TuneTrial*> ranked() const;
    /// "Best: BX=8 in 520 µs, 2.31 times as fast as the original (1.20 ms)". There is a best().
    std::string describeBest() const;
    /// "24 configurations tried, 2 failed, 6 excluded"
    std::string describeCounts() const;
};

using TuneRecordPointer = std::shared_ptr<const TuneRecord>;

} // namespace clyde
