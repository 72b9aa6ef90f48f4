#pragma once

#include "bench/roofline.h"
#include "bench/sweep.h"

namespace clyde {

/// What stands for the experiment itself among the names of its variants.
constexpr std::string_view defaultVariantName = "default";
constexpr std::size_t mostBenchEntries = 256;

/// How long to time each entry. Spans of time are on the host's clock.
struct BenchEffort {
    double warmUpSeconds = 0.2;
    double budgetSeconds = 2;
    double precision = 0.01; ///< enough once the median's interval is within this share of it, either way
};

struct BenchRequest {
    enum class Roofline { IfMetrics, Always, Never };

    Request request;
    std::vector<std::string> variants; ///< "" for the experiment itself; if there are none, that and all its variants
    std::vector<std::string> devices;  ///< each as Request::device; if there are none, that one
    /// The texts as they were before an edit. They and the present ones are then the entries, in the request's variant.
    std::optional<TextOverlay> before;
    std::optional<Sweep> sweep;
    BenchEffort effort;
    Roofline roofline = Roofline::IfMetrics;
    CeilingsByDevice knownCeilings; ///< these are not measured again
};

/// One variant on one device, at one value of the sweep.
struct BenchEntry {
    enum class Outputs { NotCompared, Agree, Differ };

    std::string variant;
    DeviceInfo device;
    std::optional<Number> sweepValue;
    std::string label; ///< what tells it from the other entries of its sweep value
    Status status = Status::Ok;
    std::vector<SourceFile> files; ///< its sources and headers

    std::vector<std::string> kernels; ///< for each step
    Samples samples;                  ///< of all rounds, in order
    std::vector<std::uint64_t> roundMedians;
    Estimate time; ///< its count is 0 if the entry was not timed
    bool isNearResolution = false;
    bool changedNothing = false;
    std::vector<CommandTiming> runCommands;    ///< of the run that was checked
    std::vector<CommandTiming> repeatCommands; ///< of the last round

    std::optional<double> flops;
    double bytes = 0;
    bool bytesAreEstimated =
        false; ///< [metrics] has none and they were not counted, so each buffer of a timed step counts once

    std::optional<std::size_t> baseline; ///< the entry that it is compared with
    Outputs outputs = Outputs::NotCompared;
    std::optional<Difference> difference; ///< absent unless both are timed and right

    bool isTimed() const { return time.count > 0; }
    std::optional<double> gflops() const;
    std::optional<double> gbps() const;
};

struct BenchReport {
    Report report; ///< the first entry's, with no run, and with the status and diagnostics of all
    std::string sweepName;
    std::vector<BenchEntry> entries;
    CeilingsByDevice ceilings;
};

/// Runs each entry once to check it, then times those of each sweep value in turns. A stop keeps what is measured.
BenchReport benchExperiment(Session& session, const BenchRequest& request);

/// Whether two timings, on clocks this coarse, differ clearly.
Difference compareTimes(const Estimate& time, const Estimate& baseline, std::uint64_t resolutionNs);

} // namespace clyde
