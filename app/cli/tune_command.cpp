#include "base/tables.h"
#include "base/units.h"
#include "cli/commands.h"
#include "cli/long_work.h"
#include "cli/output.h"
#include "cli/run_output.h"
#include "tune/record_json.h"
#include "tune/tune.h"

namespace clyde {
namespace {

struct TuneArguments {
    TuneOptions tune;
    bool merges = false;
    bool applies = false;
    bool listsAll = false;
    std::string t4File;
};

/// 0 stands for the last shard, so that job arrays may count from 0 or from 1.
Result<Shard> parseShard(std::string_view text)
{
    constexpr Int128 mostShards = 1'000'000;
    const auto wholeOf = [](std::string_view part) { return Number::parse(part).value_or(-1).toWhole().value_or(-1); };
    const std::size_t slash = std::min(text.find('/'), text.size());
    const Int128 number = wholeOf(text.substr(0, slash)),
                 count = wholeOf(text.substr(std::min(slash + 1, text.size())));
    if (count < 1 || count > mostShards || number < 0 || number > count)
        return fail("'{}' is not a shard: give I/N, such as 3/8, with I at most N and N at most {}", text, mostShards);
    return Shard{std::uint64_t(number == 0 ? count : number), std::uint64_t(count)};
}

std::string tableOfTrials(const TuneRecord& record, std::size_t mostRows)
{
    std::vector<std::vector<std::string>> rows(1);
    for (const Axis& axis : record.space.axes)
        rows[0].push_back(axis.name.text);
    rows[0].insert(rows[0].end(), {"Time", "Runs", "Status"});
    for (const TuneTrial* trial : record.ranked()) {
        if (rows.size() > mostRows)
            break;
        std::vector<std::string>& row = rows.emplace_back();
        for (std::size_t axis = 0; axis < record.space.axes.size(); ++axis)
            row.push_back(record.space.choice(trial->index, axis).label);
        row.push_back(trial->isOk() ? formatDuration(trial->timeNs) : "-");
        row.push_back(trial->isOk() ? formatCount(trial->samplesNs.size()) : "-");
        row.emplace_back(nameOf(trial->verdict));
    }
    std::string text = alignedTable(rows);
    if (record.trials.size() > mostRows)
        text += fmt::format("and {} more, which --all lists\n", formatCount(record.trials.size() - mostRows));
    return text;
}

std::string describeSearch(const TuneRecord& record, bool listsAll)
{
    constexpr std::size_t usualRows = 10;
    std::string text = record.trials.empty() ? "" : tableOfTrials(record, listsAll ? SIZE_MAX : usualRows) + '\n';
    text += fmt::format("{}: {}\n", record.device, record.describeCounts());
    if (record.best())
        text += record.describeBest() + '\n';
    return record.isComplete ? text : text + "Stopped. The same command with --resume goes on from here.\n";
}

Result<> applyBest(const Report& report, const TuneRecord& record)
{
    // Read again, so that an edit made during the search is kept. A bare kernel's experiment has no file yet.
    const std::string& path = report.experimentPath;
    const std::string text = std::filesystem::exists(path) ? CLYDE_TRY(readFile(path)) : report.experimentText;
    return writeFile(path, CLYDE_TRY(record.space.apply(record.best()->index, text)));
}

void addBuffersOfBest(CommandOutput& output, Report& report, Session& session, Options options,
                      const TuneRecord& record)
{
    const Result<std::string> text = record.space.apply(record.best()->index, report.experimentText);
    if (!text)
        return refuse(report, text.error());
    options.request.files = {report.experimentPath};
    options.request.unsaved[report.experimentPath] = *text;
    addBuffersOfRun(output, report, session, options);
}

int tuneAndReport(Options& options, TuneArguments& arguments)
{
    std::vector<std::string>& files = options.request.files;
    if (arguments.merges) {
        arguments.tune.merged.assign(files.begin() + 1, files.end());
        files.resize(1);
    }
    if (arguments.merges && (arguments.tune.merged.empty() || extensionOf(files.front()) == ".json"))
        return finishWithRefusal(options, {"--merge needs the shards' results files after the experiment"});
    Session session;
    auto [report, record] = [&] {
        const LongWork work(session, "Ctrl+C stops");
        return tuneExperiment(session, withExperimentBeside(options.request), arguments.tune);
    }();
    if (!record)
        return finish(options, report, {"", {{"results", JsonValue::array()}, {"best", nullptr}}});

    CommandOutput output{describeSearch(*record, arguments.listsAll), summaryAsJson(*record)};
    if (options.json)
        output.json["results"] =
            output.stream([results = record](const ByteSink& sink) { streamResults(*results, sink); });
    if (record->best() && !(options.printed.empty() && options.saved.empty()))
        addBuffersOfBest(output, report, session, options, *record);
    if (arguments.applies && record->isComplete && record->best()) {
        if (const Result<> applied = applyBest(report, *record))
            output.text += fmt::format("Wrote it into {}\n", displayPath(report.experimentPath));
        else
            refuse(report, applied.error());
    }
    if (const Result<> exported = arguments.t4File.empty() ? Result<>() : writeT4(arguments.t4File, *record); !exported)
        refuse(report, exported.error());
    return finish(options, report, output);
}

} // namespace

Action tuneCommand(Syntax& syntax, Options& options)
{
    constexpr std::uint64_t mostJobs = 256;
    const auto arguments = std::make_shared<TuneArguments>();
    TuneOptions& tune = arguments->tune;
    addFileOptions(syntax, options);
    addBufferOptions(syntax, options);
    syntax.flag("--local", "Search local sizes, as for an experiment without [tune.values]", tune.localSizes);
    syntax.count("--budget", "COUNT", "Try only this many configurations, guided by the results", 1, mostTuneTrials,
                 [&tune](std::uint64_t count) { tune.budget = count; });
    syntax.count("--search-seed", "NUMBER", "Start a budgeted search from other configurations", 0, UINT64_MAX,
                 [&tune](std::uint64_t seed) { tune.seed = seed; });
    syntax.count("-j,--jobs", "COUNT", "Build in this many processes (default: one for each core, up to 16)", 1,
                 mostJobs, [&tune](std::uint64_t count) { tune.jobs = count; });
    addResultFileOption(syntax, options, "-o,--output", "Keep the results in this JSON file, also during the search",
                        tune.resultsFile);
    syntax.flag("--resume", "Go on with a search that was stopped, if there is one", tune.resumes);
    syntax.value("--shard", "I/N", "Search only part I of N", [&tune](const std::string& text) {
        return parseShard(text).map([&tune](const Shard& shard) { tune.shard = shard; });
    });
    syntax.flag("--merge", "Join the shards' results files, which follow FILE, and time the leaders again",
                arguments->merges);
    syntax.flag("--apply", "Write the best configuration into the experiment", arguments->applies);
    addResultFileOption(syntax, options, "--t4", "Export the results in the T4 auto-tuning format", arguments->t4File);
    syntax.flag("--all", "List every configuration, not just the ten fastest", arguments->listsAll);
    for (const char* other : {"--shard", "--resume"})
        syntax.exclude("--merge", other);
    syntax.exclude("--apply", "--shard");
    addBuildOptions(syntax, options);
    addExperimentOptions(syntax, options);
    return [&options, arguments] { return tuneAndReport(options, *arguments); };
}

} // namespace clyde
