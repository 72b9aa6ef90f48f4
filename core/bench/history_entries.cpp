#include "base/text.h"
#include "bench/history.h"
#include "bench/line_diff.h"
#include "bench/wording.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

/// A drafted experiment is no file of the user's, so restoring must not make one of it.
HistoryEntry startEntry(const Report& report, const Request& request, std::vector<SourceFile> sources)
{
    HistoryEntry entry{.files = std::move(sources)};
    if (isExperimentFile(request.files.front()))
        entry.files.push_back({report.experimentPath, std::string(withoutBom(report.experimentText))});
    std::vector<std::string> settings;
    for (const auto* list : {&request.overrides.settings, &request.overrides.defines})
        for (const Define& setting : *list)
            settings.push_back(setting.name + '=' + setting.value);
    if (!request.overrides.options.empty())
        settings.push_back(request.overrides.options);
    if (request.overrides.seed != 0)
        settings.push_back(fmt::format("--seed {}", request.overrides.seed));
    entry.settings = fmt::format("{}", fmt::join(settings, " "));
    return entry;
}

} // namespace

HistoryEntry historyEntryOf(const Report& run, const Request& request)
{
    HistoryEntry entry = startEntry(run, request, run.plan->program.source.writtenFiles());
    entry.device = run.device->name;
    entry.variant = request.overrides.variant;
    entry.status = run.status;
    if (run.run)
        entry.time = estimateMedian(std::array{kernelTimeOf(run)});
    return entry;
}

std::vector<HistoryEntry> historyEntriesOf(const BenchReport& bench, const Request& request)
{
    std::vector<HistoryEntry> entries;
    for (const BenchEntry& timed : bench.entries) {
        if (!timed.isTimed() || timed.sweepValue)
            continue;
        HistoryEntry& entry = entries.emplace_back(startEntry(bench.report, request, timed.files));
        entry.kind = HistoryEntry::Kind::Bench;
        entry.device = timed.device.name;
        entry.variant = timed.variant;
        entry.status = timed.status;
        entry.time = timed.time;
        entry.timerResolutionNs = timed.device.timerResolutionNs;
    }
    return entries;
}

std::string diffFiles(const std::vector<SourceFile>& before, const std::vector<SourceFile>& after)
{
    std::string text;
    for (const SourceFile& file : after) {
        const auto old = std::ranges::find(before, file.path, &SourceFile::path);
        if (old == before.end() || old->text == file.text)
            continue;
        if (const std::string diff = unifiedDiff(old->text, file.text); !diff.empty())
            text += fmt::format("--- {0}\n+++ {0}\n{1}", fileNameOf(file.path), diff);
    }
    return text;
}

std::string summariseDiff(std::string_view diff)
{
    const LineIndex lines(diff);
    int added = 0;
    int removed = 0;
    for (int number = 1; number <= lines.lineCount(); ++number) {
        const std::string_view line = lines.line(number);
        if (line.starts_with("--- ") && lines.line(number + 1).starts_with("+++ ")) {
            ++number;
            continue;
        }
        added += line.starts_with('+') ? 1 : 0;
        removed += line.starts_with('-') ? 1 : 0;
    }
    return diff.empty() ? "" : fmt::format("+{} -{}", added, removed);
}

std::string describeKind(const HistoryEntry& entry)
{
    constexpr std::array kinds{"run", "bench", "before a restore"};
    std::vector<std::string> parts{kinds.at(static_cast<std::size_t>(entry.kind)), entry.variant, entry.settings,
                                   entry.status == Status::Ok ? "" : replaceAll(nameOf(entry.status), "-", " ")};
    std::erase(parts, "");
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string compareWithPinned(const HistoryEntry& entry, const HistoryEntry& pinned)
{
    if (entry.time.count == 0 || entry.status != Status::Ok || pinned.status != Status::Ok)
        return {};
    if (std::min(entry.time.count, pinned.time.count) < leastSamplesForInterval)
        return fmt::format("about {:.2f}x the time", entry.time.median / std::max(pinned.time.median, 1.0));
    const std::uint64_t resolution = std::max(entry.timerResolutionNs, pinned.timerResolutionNs);
    return describeDifference(compareTimes(entry.time, pinned.time, resolution), entry.time, pinned.time);
}

} // namespace clyde
