#include "cli/bench_history.h"

#include "base/tables.h"
#include "bench/wording.h"

#include <QDateTime>

namespace clyde {
namespace {

void listHistory(const History& history, CommandOutput& output)
{
    const std::vector<HistoryEntry> entries = history.entries();
    const std::optional<HistoryEntry> pinned = history.pinned();
    std::vector<std::vector<std::string>> rows{{"Run", "When", "What", "Time", "Lines", "Against pinned", "Device"}};
    output.json["history"] = JsonValue::array();
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const HistoryEntry& entry = entries[index];
        const QDateTime when = QDateTime::fromSecsSinceEpoch(entry.when);
        const std::string diff = index == 0 ? "" : diffFiles(entries[index - 1].files, entry.files);
        const std::string verdict = entry.isPinned ? "pinned" : pinned ? compareWithPinned(entry, *pinned) : "";
        rows.push_back({std::to_string(entry.number), when.toString("yyyy-MM-dd HH:mm").toStdString(),
                        describeKind(entry), describeTime(entry.time), summariseDiff(diff), verdict, entry.device});
        output.json["history"].push_back(
            {{"number", entry.number},
             {"when", when.toUTC().toString(Qt::ISODate).toStdString()},
             {"what", describeKind(entry)},
             {"device", entry.device},
             {"status", nameOf(entry.status)},
             {"time_ns", entry.time.count == 0 ? JsonValue() : JsonValue(entry.time.median)},
             {"pinned", entry.isPinned},
             {"against_pinned", verdict},
             {"diff", diff}});
    }
    output.text += entries.empty() ? "No runs yet. 'clyde bench' and the window add them.\n" : alignedTable(rows);
}

Result<> showDiff(const History& history, std::uint64_t number, CommandOutput& output)
{
    const HistoryEntry entry = CLYDE_TRY(history.find(number));
    std::vector<SourceFile> present;
    for (const SourceFile& file : entry.files)
        present.push_back({file.path, readText(file.path, {}).value_or("")});
    const std::string diff = diffFiles(entry.files, present);
    output.json["diff"] = diff;
    output.text += diff.empty() ? fmt::format("The files are as they were in run {}.\n", number) : diff;
    return {};
}

Result<> restoreFiles(const History& history, std::uint64_t number, CommandOutput& output)
{
    const std::vector<std::string> paths = CLYDE_TRY(history.restore(number));
    output.json["restored"] = paths;
    for (const std::string& path : paths)
        output.text += fmt::format("Restored {}\n", displayPath(path));
    output.text += paths.empty() ? "The files already have that text.\n"
                                 : "The text that was replaced is the newest entry of --history.\n";
    return {};
}

Result<> applyToHistory(const Request& request, const HistoryOptions& asked, CommandOutput& output)
{
    const std::string path = absolutePath(request.files.front());
    const History history(isExperimentFile(path) ? path : experimentPathFor(path));
    if (history.entries().empty())
        CLYDE_TRY(readFile(path));
    if (asked.pin)
        CLYDE_TRY(history.pin(*asked.pin));
    if (asked.diff)
        CLYDE_TRY(showDiff(history, *asked.diff, output));
    if (asked.restore)
        CLYDE_TRY(restoreFiles(history, *asked.restore, output));
    if (asked.lists || asked.pin)
        listHistory(history, output);
    return {};
}

} // namespace

void addHistoryOptions(Syntax& syntax, HistoryOptions& options)
{
    const auto addNumber = [&syntax](const char* name, const char* help, std::optional<std::uint64_t>& target) {
        syntax.count(name, "RUN", help, 0, UINT64_MAX, [&target](std::uint64_t number) { target = number; });
    };
    syntax.flag("--history", "List the earlier runs instead of timing", options.lists);
    addNumber("--diff", "Show how the files have changed since an earlier run", options.diff);
    addNumber("--pin", "Compare later runs with this one; 0 for none", options.pin);
    addNumber("--restore", "Put back the files of an earlier run; the history keeps their present text",
              options.restore);
}

int workOnHistory(const Options& options, const HistoryOptions& asked)
{
    Report report;
    CommandOutput output;
    if (const Result<> done = applyToHistory(withExperimentBeside(options.request), asked, output); !done)
        refuse(report, done.error());
    return finish(options, report, output);
}

void recordInHistory(BenchReport& bench, const Request& request, CommandOutput& output)
{
    const History history(bench.report.experimentPath);
    const std::optional<HistoryEntry> pinned = history.pinned();
    for (const HistoryEntry& entry : historyEntriesOf(bench, request)) {
        const Result<std::uint64_t> number = history.add(entry);
        if (!number) {
            bench.report.diagnostics.push_back(toDiagnostic(number.error(), Origin::Run));
            bench.report.diagnostics.back().severity = Severity::Warning;
            return;
        }
        const std::string verdict = pinned ? compareWithPinned(entry, *pinned) : "";
        output.json["history"].push_back({{"number", *number}, {"against_pinned", verdict}});
        if (!verdict.empty())
            output.text += fmt::format("Run {} ({}) against pinned run {} ({}): {}\n", *number, describeKind(entry),
                                       pinned->number, describeTime(pinned->time), verdict);
    }
}

} // namespace clyde
