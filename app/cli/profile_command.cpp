#include "base/tables.h"
#include "base/units.h"
#include "cli/commands.h"
#include "cli/run_output.h"
#include "profile/profile.h"

namespace clyde {
namespace {

constexpr std::size_t mostLinesInText = 10;

template <typename T>
JsonValue orNull(const std::optional<T>& value)
{
    return value ? JsonValue(*value) : JsonValue();
}

JsonValue adviceAsJson(const Advice& advice)
{
    JsonValue json{{"kind", nameOf(advice.cause)}, {"gain", advice.gain}};
    json.update(diagnosticsAsJson({advice.finding}).front());
    for (const char* key : {"severity", "origin", "column", "length"})
        json.erase(key);
    if (advice.picture)
        json["lanes"] = advice.picture->offsets;
    return json;
}

JsonValue profileAsJson(const Profile& profile)
{
    JsonValue json{
        {"flops", std::round(profile.flops)},
        {"bytes", std::round(profile.bytes)},
        {"partial", profile.isPartial},
        {"verdict",
         {{"bound", nameOf(profile.bound)}, {"ceiling", profile.shareOfCeiling}, {"message", profile.verdict}}},
        {"model", {{"device", profile.gpu}, {"time_ns", std::round(profile.modelledNs)}}},
        {"advice", JsonValue::array()},
        {"lines", JsonValue::array()}};
    for (const Advice& advice : profile.advice)
        json["advice"].push_back(adviceAsJson(advice));
    for (const LineCost& line : profile.lines)
        json["lines"].push_back({{"file", displayPath(line.location.file)},
                                 {"line", line.location.line},
                                 {"cost", line.share},
                                 {"flops", std::round(line.flops)},
                                 {"double_flops", std::round(line.doubleFlops)},
                                 {"integer_operations", std::round(line.integerOperations)},
                                 {"bytes", std::round(line.bytes)},
                                 {"sectors", std::round(line.sectors)},
                                 {"least_sectors", std::round(line.leastSectors)},
                                 {"bank_conflicts", std::round(line.bankConflicts)},
                                 {"atomics", std::round(line.atomics)},
                                 {"idle_lanes", line.idleShare()}});
    for (const KernelOccupancy& kernel : profile.kernels)
        json["kernels"].push_back({{"name", kernel.kernel},
                                   {"group_size", kernel.groupSize},
                                   {"local_bytes", kernel.localBytes},
                                   {"registers", orNull(kernel.registers)},
                                   {"spill_bytes", orNull(kernel.spillBytes)},
                                   {"occupancy", kernel.occupancy.share}});
    return json;
}

std::string placeInText(const SourceLocation& place)
{
    return place.line > 0 ? fmt::format("{}:{}", displayPath(place.file), place.line) : "launch";
}

std::string profileAsText(const ProfileReport& profiled)
{
    const Profile& profile = *profiled.profile;
    std::string text = fmt::format("\n{}\n\n", profile.verdict);
    for (const Advice& advice : profile.advice) {
        const Diagnostic& finding = advice.finding;
        text += fmt::format("{:>6}  {}: {} [{}]\n        {}\n", describeGain(advice.gain),
                            placeInText(finding.location), finding.message, nameOf(advice.cause), finding.help);
        for (const Fix& fix : finding.fixes)
            text += fmt::format("        Fix: {}\n", fix.title);
    }
    if (profile.advice.empty())
        text += "No advice would gain 10% or more.\n";

    std::vector<LineCost> lines = profile.lines;
    std::ranges::stable_sort(lines, std::greater(), &LineCost::share);
    std::vector<std::vector<std::string>> rows{{"Cost", "Line", "Counts"}};
    for (const LineCost& line : lines)
        if (rows.size() <= mostLinesInText && line.share >= 0.005)
            rows.push_back(
                {fmt::format("{:.0f}%", 100 * line.share), placeInText(line.location), describeCounts(line)});
    text += '\n' + alignedTable(rows) + '\n';
    for (const KernelOccupancy& kernel : profile.kernels)
        text += describeOccupancy(kernel) + '\n';
    return text + describeMeasured(profiled) + '\n' + describeModelled(profile) + '\n';
}

int profileOnce(const Options& options)
{
    Session session;
    ProfileReport profiled = profileExperiment(session, requestToRun(options));
    CommandOutput output = describeRun(profiled.report, options);
    if (profiled.profile) {
        output.json.update(profileAsJson(*profiled.profile));
        output.text += profileAsText(profiled);
    }
    return finish(options, profiled.report, output);
}

} // namespace

Action profileCommand(Syntax& syntax, Options& options)
{
    addRunOptions(syntax, options);
    return [&options] { return profileOnce(options); };
}

} // namespace clyde
