#include "tune/record_json.h"

#include "base/text.h"
#include "plan/samples.h"

#include <nlohmann/json.hpp>

#include <set>

namespace clyde {
namespace {

using RecordJson = nlohmann::ordered_json;

constexpr std::uint64_t maxRecordSize = 1 << 30;

RecordJson configAsJson(const Space& space, ConfigIndex index)
{
    RecordJson config = RecordJson::object();
    for (std::size_t axis = 0; axis < space.axes.size(); ++axis) {
        const Choice& choice = space.choice(index, axis);
        const RecordJson value = RecordJson::parse(choice.toml, nullptr, false);
        config[space.axes[axis].name.text] = value.is_number() || value.is_boolean() ? value : RecordJson(choice.label);
    }
    return config;
}

RecordJson outcomeAsJson(const TuneTrial& trial)
{
    RecordJson json{{"status", nameOf(trial.verdict)}, {"time_ns", nullptr}};
    if (trial.isOk()) {
        const Estimate estimate = estimateMedian(trial.samplesNs);
        json["time_ns"] = std::llround(trial.timeNs);
        json["interval_ns"] = {std::llround(estimate.low), std::llround(estimate.high)};
        json["samples_ns"] = trial.samplesNs;
        json["dropped"] = trial.wasDropped;
        json["retimed"] = trial.wasRetimed;
    } else {
        json["message"] = trial.problem.message;
    }
    json["build_ns"] = trial.buildNs;
    return json;
}

RecordJson trialAsJson(const Space& space, const TuneTrial& trial)
{
    RecordJson json{{"config", configAsJson(space, trial.index)}};
    json.update(outcomeAsJson(trial));
    json["index"] = trial.index;
    return json;
}

bool hasConfig(const RecordJson& result, const Space& space, ConfigIndex index)
{
    const RecordJson config = configAsJson(space, index);
    return std::ranges::all_of(space.axes, [&](const Axis& axis) {
        return result.at("config").at(axis.name.text) == config.at(axis.name.text);
    });
}

Result<TuneTrial> trialFromJson(const RecordJson& json, const Space& space)
{
    TuneTrial trial{
        .index = json.at("index"), .buildNs = json.at("build_ns"), .wasDropped = json.value("dropped", false)};
    std::size_t verdict = 0;
    while (verdict < verdictCount && nameOf(TuneVerdict(verdict)) != json.at("status").get<std::string>())
        ++verdict;
    trial.verdict = TuneVerdict(verdict);
    trial.problem.message = json.value("message", "");
    trial.setSamples(json.value("samples_ns", std::vector<std::uint64_t>()));
    if (verdict == verdictCount || trial.index >= space.grid.size() || trial.isOk() == trial.samplesNs.empty() ||
        !hasConfig(json, space, trial.index))
        return fail("its result for configuration {} is damaged", trial.index);
    return trial;
}

Result<TuneRecord> recordFromJson(const RecordJson& json, const TuneRecord& like)
{
    const RecordJson& search = json.at("search");
    if (search.at("key") != like.key)
        return fail("it holds results of another experiment, or its sources, data or options have changed since");
    TuneRecord record{.space = like.space,
                      .key = like.key,
                      .device = search.at("device"),
                      .driver = search.at("driver"),
                      .total = search.at("total"),
                      .isComplete = search.at("complete")};
    if (search.contains("shard"))
        record.shard = {search.at("shard").at(0), search.at("shard").at(1)};
    if (record.shard && (record.shard->number == 0 || record.shard->number > record.shard->count))
        return fail("its shard's number is damaged");
    std::set<ConfigIndex> seen;
    for (const RecordJson& result : json.at("results")) {
        record.trials.push_back(CLYDE_TRY(trialFromJson(result, record.space)));
        if (!seen.insert(record.trials.back().index).second)
            return fail("it has two results for configuration {}", record.trials.back().index);
    }
    record.isComplete &= record.trials.size() >= record.total;
    return record;
}

std::string_view invalidityOf(TuneVerdict verdict)
{
    constexpr std::array<std::string_view, verdictCount> names{
        "correct", "compile", "correctness", "correctness", "runtime", "constraints", "runtime", "timeout", "runtime"};
    return names.at(static_cast<std::size_t>(verdict));
}

RecordJson trialAsT4(const Space& space, const TuneTrial& trial)
{
    constexpr double nsPerMs = 1e6;
    RecordJson runtimes = RecordJson::array(), measurements = RecordJson::array();
    for (const std::uint64_t sample : trial.samplesNs)
        runtimes.push_back(double(sample) / nsPerMs);
    if (trial.isOk())
        measurements.push_back({{"name", "time"}, {"value", trial.timeNs / nsPerMs}, {"unit", "ms"}});
    return {{"configuration", configAsJson(space, trial.index)},
            {"objectives", RecordJson::array({"time"})},
            {"times", {{"compilation_time", double(trial.buildNs) / nsPerMs}, {"runtimes", std::move(runtimes)}}},
            {"invalidity", invalidityOf(trial.verdict)},
            {"correctness", trial.isOk() ? 1 : 0},
            {"measurements", std::move(measurements)}};
}

std::string jsonTextOf(const RecordJson& json)
{
    return json.dump(-1, ' ', false, RecordJson::error_handler_t::replace);
}

template <typename Trials, typename AsJson>
void streamList(const Trials& trials, AsJson asJson, const ByteSink& sink)
{
    sink("[");
    for (const char* separator = ""; const auto& trial : trials)
        sink(std::exchange(separator, ",") + jsonTextOf(asJson(trial)));
    sink("]");
}

/// `head` with a last key, "results".
Result<> writeWithResults(const std::string& path, const RecordJson& head,
                          const std::function<void(const ByteSink&)>& results)
{
    return writeFile(path, [&](const ByteSink& sink) -> Result<> {
        std::string start = jsonTextOf(head);
        start.back() = ',';
        sink(start + "\"results\":");
        results(sink);
        sink("}\n");
        return {};
    });
}

} // namespace

RecordJson summaryAsJson(const TuneRecord& record)
{
    RecordJson search{{"key", record.key},     {"device", record.device},     {"driver", record.driver},
                      {"total", record.total}, {"excluded", record.excluded}, {"complete", record.isComplete}};
    if (record.shard)
        search["shard"] = {record.shard->number, record.shard->count};
    return {{"search", std::move(search)},
            {"best", record.best() ? trialAsJson(record.space, *record.best()) : RecordJson()},
            {"baseline", record.baseline ? outcomeAsJson(*record.baseline) : RecordJson()}};
}

void streamResults(const TuneRecord& record, const ByteSink& sink)
{
    streamList(
        record.ranked(), [&record](const TuneTrial* trial) { return trialAsJson(record.space, *trial); }, sink);
}

Result<> writeResults(const std::string& path, const TuneRecord& record)
{
    return writeWithResults(path, summaryAsJson(record),
                            [&record](const ByteSink& sink) { streamResults(record, sink); });
}

Result<TuneRecord> readResults(const std::string& path, const TuneRecord& like)
{
    const std::string text = CLYDE_TRY(readFile(path, maxRecordSize));
    const auto refusal = [&path](const Error& why) {
        return Error{fmt::format("cannot use '{}': {}", path, why.message), {}, why.help};
    };
    try {
        return recordFromJson(RecordJson::parse(withoutBom(text)), like).map_error(refusal);
    } catch (const RecordJson::exception& error) {
        return tl::unexpected(refusal({"it is not a results file of 'clyde tune'", {}, error.what()}));
    }
}

Result<> refuseOtherShard(const std::string& path, const TuneRecord& record)
{
    const auto skipsResults = [](int depth, RecordJson::parse_event_t event, const RecordJson& key) {
        return depth != 1 || event != RecordJson::parse_event_t::key || key == "search";
    };
    const RecordJson file = RecordJson::parse(readFile(path, maxRecordSize).value_or(""), skipsResults, false);
    if (!file.contains("search") || !file["search"].contains("key"))
        return {};
    const RecordJson whole{1, 1};
    const RecordJson theirs = file["search"].value("shard", whole);
    if (theirs == (record.shard ? RecordJson{record.shard->number, record.shard->count} : whole) ||
        !theirs.is_array() || theirs.size() != 2)
        return {};
    const std::string owner =
        theirs == whole ? "a whole search" : fmt::format("shard {}/{}", jsonTextOf(theirs[0]), jsonTextOf(theirs[1]));
    return tl::unexpected(Error{fmt::format("'{}' holds the results of {}, and was left as it is", path, owner),
                                {},
                                "Give each shard, and the merge, a file of its own; or remove that one."});
}

Result<> writeT4(const std::string& path, const TuneRecord& record)
{
    const RecordJson head{
        {"schema_version", "1.0.0"},
        {"metadata", {{"timeunit", "milliseconds"}, {"device", record.device}, {"driver", record.driver}}}};
    return writeWithResults(path, head, [&record](const ByteSink& sink) {
        streamList(
            record.trials, [&record](const TuneTrial& trial) { return trialAsT4(record.space, trial); }, sink);
    });
}

} // namespace clyde
