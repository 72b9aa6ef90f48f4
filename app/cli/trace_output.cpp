#include "cli/trace_output.h"

#include "base/tables.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/buffer_output.h"
#include "trace/stepping.h"
#include "trace/traffic.h"
#include "trace/values.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

constexpr std::size_t codeColumnWidth = 52;

std::string shortened(const std::string& code)
{
    return characterCount(code) <= codeColumnWidth ? code : code.substr(0, byteCount(code, codeColumnWidth - 1)) + "…";
}

JsonValue idToJson(const TracedLaunch& launch, const Id3& id)
{
    return std::vector(id.begin(), id.begin() + std::ptrdiff_t(launch.dimensions));
}

JsonValue lineToJson(const SourceLocation& location)
{
    return {{"file", displayPath(location.file)}, {"line", location.line}};
}

JsonValue variableToJson(const TracedValue& value)
{
    if (value.parts.empty())
        return value.text == "?" ? JsonValue() : valueTextToJson(value.text);
    const bool isList = value.text.starts_with('(') || value.parts.front().name.starts_with('[');
    JsonValue json;
    for (const TracedValue& part : value.parts)
        (isList ? json.emplace_back() : json[part.name]) = variableToJson(part);
    return json;
}

/// What one work-item did on one line, in both forms.
class LineEffects {
public:
    LineEffects(const GroupTrace& trace, Cursor cursor) : m_trace(trace), m_cursor(cursor)
    {
        const Stop& stop = trace.stopAt(cursor);
        json = lineToJson(trace.locationAt(cursor));
        json.update({{"function", trace.scopes[trace.places[stop.place].scope].function},
                     {"depth", trace.items[cursor.item].frames[stop.frame].depth},
                     {"barriers_passed", stop.interval},
                     {"variables", JsonValue::object()},
                     {"reads", JsonValue::array()},
                     {"writes", JsonValue::array()},
                     {"branches", JsonValue::array()}});
    }

    void addAccesses(bool writes)
    {
        std::vector<std::string> texts;
        for (const std::uint32_t index : accessesAt(m_trace, m_cursor)) {
            const MemoryAccess& access = m_trace.accesses[index];
            if (access.writes() != writes || access.isCopy)
                continue;
            json[writes ? "writes" : "reads"].push_back(accessToJson(m_trace, access));
            texts.push_back(describeTarget(m_trace, access) + (access.isValid ? " = " : ": ") +
                            describeValue(m_trace, access));
        }
        if (!texts.empty())
            words.push_back(fmt::format("{} {}", writes ? "writes" : "reads", fmt::join(texts, ", ")));
    }

    void addVariables()
    {
        for (const TracedValue& value : variablesWrittenAt(m_trace, m_cursor)) {
            json["variables"][value.name] = variableToJson(value);
            words.push_back(value.name + " = " + value.text);
        }
    }

    void addDecision(const Decision& decision)
    {
        const std::string& arm = m_trace.conditions[decision.condition].arms[decision.arm];
        json["branches"].push_back(arm);
        words.push_back(arm);
    }

    JsonValue json;
    std::vector<std::string> words;

private:
    const GroupTrace& m_trace;
    Cursor m_cursor;
};

bool isSet(const TracedValue& value)
{
    return value.parts.empty() ? value.text != "?" : std::ranges::any_of(value.parts, isSet);
}

/// Where a function begins, its parameters are the variables in scope that have a value.
void addArguments(const GroupTrace& trace, Cursor cursor, JsonValue& json, std::vector<std::string>& texts)
{
    for (const TracedValue& value : variablesAt(trace, cursor))
        if (isSet(value)) {
            json["arguments"][value.name] = variableToJson(value);
            texts.push_back(value.name + " = " + value.text);
        }
}

JsonValue trafficToJson(const Traffic& traffic)
{
    return {{"reads", traffic.reads},
            {"writes", traffic.writes},
            {"requests", traffic.requests},
            {"transactions", traffic.transactions},
            {"least_transactions", traffic.leastTransactions}};
}

std::string accessCountsOf(const Traffic& traffic)
{
    return traffic.reads + traffic.writes == 0 ? "" : formatCount(traffic.reads) + " / " + formatCount(traffic.writes);
}

} // namespace

JsonValue itemToJson(const GroupTrace& trace, std::uint32_t item)
{
    const TracedLaunch& launch = trace.launch;
    return {{"kernel", launch.kernel},
            {"step", launch.step + 1},
            {"iteration", launch.iteration},
            {"launch", launch.number + 1},
            {"item", idToJson(launch, trace.globalIdOf(item))},
            {"local_id", idToJson(launch, trace.localIdOf(item))},
            {"group", idToJson(launch, trace.group)},
            {"local_size", idToJson(launch, launch.local)},
            {"groups_run_before", trace.groupsRunBefore},
            {"cut_short", trace.isCut()}};
}

JsonValue accessToJson(const GroupTrace& trace, const MemoryAccess& access)
{
    JsonValue json{{"element", describeTarget(trace, access)}, {"value", nullptr}};
    if (access.isValid) {
        const Region& region = trace.regions[access.region];
        json["value"] = valueTextToJson(describeValue(region, access.offset, bytesWritten(trace, access)));
        if (access.kind == MemoryAccess::Kind::Atomic)
            json["value_before"] = valueTextToJson(describeValue(region, access.offset, bytesRead(trace, access)));
        json["memory"] = region.space == AddressSpace::Local ? "local" : "global";
    }
    json.update(lineToJson(trace.locationOf(access)));
    return json;
}

JsonValue valueTextToJson(std::string_view text)
{
    if (!text.starts_with('(')) {
        const std::optional<Number> number = Number::parse(text);
        return number ? numberToJson(*number) : JsonValue(text);
    }
    JsonValue list;
    for (std::size_t first = 1; first < text.size();) {
        const std::size_t end = text.find_first_of(",)", first);
        list.push_back(valueTextToJson(trimmed(text.substr(first, end - first))));
        first = end + 1;
    }
    return list;
}

std::string lineToText(const SourceLocation& location)
{
    return fmt::format("{}:{}", fileNameOf(location.file), location.line);
}

std::string codeAt(const Report& report, const SourceLocation& location)
{
    const SourceFile* file = report.source->source.findFile(location.file);
    return file != nullptr ? replaceAll(trimmed(LineIndex(file->written()).line(location.line)), "\t", " ") : "";
}

void addHistory(CommandOutput& output, const TraceReport& traced, std::uint64_t limit)
{
    const GroupTrace& trace = *traced.trace;
    const std::uint32_t index = traced.cursor.item;
    const ItemTrace& item = trace.items[index];
    std::vector<Decision> decisions;
    std::ranges::copy_if(trace.decisions, std::back_inserter(decisions),
                         [index](const Decision& made) { return made.item == index; });

    JsonValue& json = output.json["trace"] = itemToJson(trace, index);
    json["lines_run"] = item.stops.size();
    std::vector<std::vector<std::string>> rows;
    std::map<std::uint32_t, std::string> codeOfPlace;
    auto decision = decisions.begin();
    for (Cursor cursor{index, 0}; cursor.stop < std::min<std::uint64_t>(item.stops.size(), limit); ++cursor.stop) {
        const Stop& stop = trace.stopAt(cursor);
        const Frame& frame = item.frames[stop.frame];
        const SourceLocation& location = trace.locationAt(cursor);
        const std::string indent(std::size_t(2) * frame.depth, ' ');
        LineEffects effects(trace, cursor);
        if (cursor.stop == 0 || frame.callStop == cursor.stop - 1) {
            std::vector<std::string> arguments;
            addArguments(trace, cursor, effects.json, arguments);
            rows.push_back({"", indent + "in " + callStackAt(trace, cursor).front().function,
                            fmt::to_string(fmt::join(arguments, ", "))});
        }
        effects.addAccesses(false);
        effects.addVariables();
        effects.addAccesses(true);
        for (; decision != decisions.end() && decision->stop == cursor.stop; ++decision)
            effects.addDecision(*decision);
        if (!codeOfPlace.contains(stop.place))
            codeOfPlace[stop.place] = codeAt(traced.report, location);
        if (!stop.resumes || !effects.words.empty())
            rows.push_back({lineToText(location), shortened(indent + codeOfPlace[stop.place]),
                            fmt::to_string(fmt::join(effects.words, "; "))});
        json["history"].push_back(std::move(effects.json));
    }
    output.text +=
        fmt::format("Work-item {} of {}: local id {} in group {}\n\n{}", trace.launch.describe(trace.globalIdOf(index)),
                    describeLaunch(trace.launch, *traced.report.plan), trace.launch.describe(trace.localIdOf(index)),
                    trace.launch.describe(trace.group), alignedTable(rows, EmptyColumns::Kept));
    if (item.stops.size() > limit)
        output.text +=
            fmt::format("… and {}; --limit 0 shows them all\n", formatCount(item.stops.size() - limit, "more line"));
}

void addLineCounts(CommandOutput& output, const TraceReport& traced, bool asText)
{
    const GroupTrace& trace = *traced.trace;
    output.json["memory_model"] = describeMemoryModel();
    std::vector<std::vector<std::string>> rows{
        {"Line", "Runs", "Global r/w", "Sectors", "Coalescing", "Local r/w", "Bank conflicts"}};
    for (const LineProfile& line : profileLines(trace)) {
        JsonValue json = lineToJson(line.location);
        json.update({{"executions", line.executions},
                     {"global", trafficToJson(line.global)},
                     {"local", trafficToJson(line.local)}});
        json["global"]["coalescing"] = line.global.efficiency();
        json["local"]["bank_conflicts"] = line.local.excess();
        output.json["lines"].push_back(std::move(json));
        const bool isGlobal = line.global.requests > 0;
        rows.push_back({lineToText(line.location), formatCount(line.executions), accessCountsOf(line.global),
                        isGlobal ? formatCount(line.global.transactions) : "",
                        isGlobal ? line.global.efficiencyText() : "", accessCountsOf(line.local),
                        line.local.requests > 0 ? formatCount(line.local.excess()) : "",
                        shortened(codeAt(traced.report, line.location))});
    }
    if (asText)
        output.text += fmt::format("\nGroup {}, {}\n\n{}\n{}\n", trace.launch.describe(trace.group),
                                   formatCount(trace.items.size(), "work-item"), alignedTable(rows, EmptyColumns::Kept),
                                   describeMemoryModel());
}

} // namespace clyde
