#include "base/tables.h"
#include "base/text.h"
#include "base/units.h"
#include "bench/distribution.h"
#include "bench/exports.h"
#include "bench/wording.h"
#include "cli/bench_history.h"
#include "cli/commands.h"
#include "cli/long_work.h"
#include "cli/run_output.h"
#include "device/device_choice.h"

namespace clyde {
namespace {

struct BenchOptions {
    BenchRequest bench;
    HistoryOptions history;
    bool allDevices = false;
    bool forcesRoofline = false;
    bool skipsRoofline = false;
    bool skipsHistory = false;
    std::string csvPath;
    std::string tracePath;
};

std::string sketchOf(const BenchEntry& entry)
{
    constexpr std::array blocks{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const Distribution distribution = distributionOf(entry.samples.totalNs, 16);
    std::string sketch;
    for (const std::uint64_t count : distribution.counts) {
        const std::uint64_t most = std::ranges::max(distribution.counts);
        sketch += blocks.at((count * (blocks.size() - 1) + most - 1) / most);
    }
    return sketch;
}

std::string tableOfEntries(const BenchReport& bench)
{
    const bool hasLabels =
        std::ranges::any_of(bench.entries, [](const BenchEntry& entry) { return entry.label != defaultVariantName; });
    std::vector<std::vector<std::string>> rows{
        {bench.sweepName, "Entry", "Median", "Distribution", "Samples", "GFLOP/s", "GB/s", "Verdict"}};
    for (const BenchEntry& entry : bench.entries)
        rows.push_back({entry.sweepValue ? entry.sweepValue->toString() : "", hasLabels ? entry.label : "",
                        describeTime(entry.time), sketchOf(entry), entry.isTimed() ? formatCount(entry.time.count) : "",
                        formatRate(entry.gflops()), describeBandwidth(entry), verdictOf(bench, entry)});
    return alignedTable(rows);
}

std::string describeRooflines(const BenchReport& bench)
{
    std::string text;
    for (const auto& [device, ceilings] : bench.ceilings) {
        std::string places;
        std::string name;
        for (const BenchEntry& entry : bench.entries) {
            if (entry.device.id != device)
                continue;
            name = entry.device.name;
            if (const std::string place = describePlaceOnRoofline(bench, entry); !place.empty())
                places +=
                    fmt::format("  {}{}\n", bench.entries.size() > 1 ? fullNameOf(bench, entry) + ": " : "", place);
        }
        text += fmt::format("Ceilings of {}: {}\n{}", name, describeCeilings(ceilings), places);
    }
    return text;
}

CommandOutput describeBench(const BenchReport& bench)
{
    CommandOutput output{.text = bench.report.output, .json = JsonValue::parse(benchAsJson(bench))};
    output.json.erase("status");
    if (std::ranges::none_of(bench.entries, &BenchEntry::isTimed))
        return output;
    const BenchEntry& first = bench.entries.front();
    if (first.isTimed())
        output.json["steps"] = output.json["results"][0]["steps"];
    if (std::ranges::all_of(bench.entries, [&](const BenchEntry& entry) { return entry.device.id == first.device.id; }))
        output.text += fmt::format("Device: {}\n", first.device.name);
    output.text += tableOfEntries(bench);
    if (bench.entries.size() == 1)
        output.text +=
            describeSamples(first) + '\n' + describeSteps(first) + (describeSteps(first).empty() ? "" : "\n");
    output.text += describeRooflines(bench);
    return output;
}

void writeExports(BenchReport& bench, const BenchOptions& own)
{
    for (const auto& [path, render] : {std::pair(own.csvPath, &benchAsCsv), {own.tracePath, &benchAsChromeTrace}})
        if (!path.empty() && std::ranges::any_of(bench.entries, &BenchEntry::isTimed))
            if (const Result<> written = writeFile(path, render(bench)); !written)
                refuse(bench.report, written.error());
}

int runBench(Options options, BenchOptions own)
{
    using Roofline = BenchRequest::Roofline;
    BenchRequest& request = own.bench;
    request.request = withExperimentBeside(options.request);
    request.roofline = own.forcesRoofline  ? Roofline::Always
                       : own.skipsRoofline ? Roofline::Never
                                           : Roofline::IfMetrics;
    Session session;
    // A variant that is really called that is among those that a bare `bench` times.
    std::ranges::replace(request.variants, defaultVariantName, "");
    if (own.allDevices)
        for (const DeviceInfo& device : realDevicesIn(devicesFor(session, request.request)))
            request.devices.push_back(device.id);
    BenchReport bench = [&] {
        const LongWork work(session, "Ctrl+C stops, and shows what is measured");
        return benchExperiment(session, request);
    }();

    CommandOutput output = describeBench(bench);
    if (!own.skipsHistory)
        recordInHistory(bench, request.request, output);
    writeExports(bench, own);
    const bool wantsBuffers = !options.printed.empty() || !options.saved.empty();
    if (wantsBuffers && bench.report.status != Status::Stopped && !bench.entries.empty() &&
        bench.entries.front().isTimed()) {
        const BenchEntry& first = bench.entries.front();
        options.request.device = first.device.id;
        options.request.overrides.variant = first.variant;
        if (first.sweepValue)
            options.request.overrides.settings.push_back({bench.sweepName, first.sweepValue->toString()});
        addBuffersOfRun(output, bench.report, session, options);
    }
    return finish(options, bench.report, output);
}

Result<Sweep> parseSweep(const std::string& text)
{
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos)
        return fail("'{}' is not of the form NAME=VALUES, such as n=64..4096", text);
    std::vector<Number> values = CLYDE_TRY(parseSweepValues(text.substr(equals + 1)));
    return Sweep{std::string(trimmed(text.substr(0, equals))), std::move(values)};
}

void addComparisonOptions(Syntax& syntax, BenchOptions& own)
{
    const auto addList = [&syntax](const char* name, const char* type, const char* help,
                                   std::vector<std::string>& list) {
        syntax.remove(name);
        syntax.repeated(name, type, help, [&list](const std::string& value) {
            list.push_back(value);
            return Result<>();
        });
    };
    addList("--variant", "NAME", "Time only this variant, or 'default'; repeat to compare (default: all)",
            own.bench.variants);
    addList("--device", "DEVICE", "An index, P:D, cpu, gpu, accelerator or part of a name; repeat to compare",
            own.bench.devices);
    syntax.flag("--all-devices", "Compare every device", own.allDevices);
    syntax.exclude("--all-devices", "--device");
    syntax.value("--sweep", "NAME=VALUES", "Time each value of a param or define: 8,24,40 or 64..4096 or 0..100:+25",
                 [&own](const std::string& text) {
                     return parseSweep(text).map([&own](Sweep sweep) { own.bench.sweep = std::move(sweep); });
                 });
}

void addEffortOptions(Syntax& syntax, BenchEffort& effort)
{
    syntax.seconds("--warm-up", fmt::format("Repeat for this long before sampling (default: {})", effort.warmUpSeconds),
                   [&effort](double seconds) { effort.warmUpSeconds = seconds; });
    syntax.seconds("--budget",
                   fmt::format("Sample each entry for about this long at most (default: {})", effort.budgetSeconds),
                   [&effort](double seconds) { effort.budgetSeconds = seconds; });
    syntax.value("--precision", "PERCENT",
                 fmt::format("Stop once the median is known this closely (default: {})", effort.precision * 100),
                 [&effort](const std::string& text) -> Result<> {
                     const double percent = Number::parse(text).value_or(-1).toDouble();
                     if (!(percent >= 0 && percent <= 100))
                         return fail("'{}' is not a number from 0 to 100", text);
                     effort.precision = percent / 100;
                     return {};
                 });
}

} // namespace

Action benchCommand(Syntax& syntax, Options& options)
{
    const auto own = std::make_shared<BenchOptions>();
    addFileOptions(syntax, options);
    addBufferOptions(syntax, options);
    addBuildOptions(syntax, options);
    addExperimentOptions(syntax, options);
    addComparisonOptions(syntax, *own);
    addEffortOptions(syntax, own->bench.effort);
    syntax.flag("--roofline", "Measure the device's ceilings, and count what [metrics] leaves out",
                own->forcesRoofline);
    syntax.flag("--no-roofline", "Do not measure them", own->skipsRoofline);
    syntax.exclude("--roofline", "--no-roofline");
    addResultFileOption(syntax, options, "--csv", "Write a row for each entry", own->csvPath);
    addResultFileOption(syntax, options, "--trace", "Write a Chrome trace, for chrome://tracing or Perfetto",
                        own->tracePath);
    syntax.flag("--no-history", "Leave this run out of the history", own->skipsHistory);
    addHistoryOptions(syntax, own->history);
    return [&options, own] {
        return own->history.isAsked() ? workOnHistory(options, own->history) : runBench(options, *own);
    };
}

} // namespace clyde
