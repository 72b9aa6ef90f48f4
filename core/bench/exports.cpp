#include "bench/exports.h"

#include "base/tables.h"
#include "bench/wording.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <fmt/ranges.h>

namespace clyde {
namespace {

QString qt(std::string_view text)
{
    return QString::fromUtf8(text.data(), qsizetype(text.size()));
}

QJsonValue orNull(std::optional<double> value)
{
    return value ? QJsonValue(*value) : QJsonValue();
}

std::string textOf(const QJsonObject& object)
{
    return QJsonDocument(object).toJson(QJsonDocument::Compact).toStdString() + '\n';
}

std::optional<double> speedUpOf(const BenchReport& bench, const BenchEntry& entry)
{
    if (!entry.difference || entry.time.median <= 0)
        return std::nullopt;
    return bench.entries[*entry.baseline].time.median / entry.time.median;
}

void addTimes(QJsonObject& json, const BenchEntry& entry)
{
    QJsonArray samples;
    for (const std::uint64_t sample : entry.samples.totalNs)
        samples.append(qint64(sample));
    QJsonArray steps;
    for (std::size_t step = 0; step < entry.kernels.size(); ++step)
        if (const std::vector<std::uint64_t>& times = entry.samples.stepNs[step]; !times.empty())
            steps.append(QJsonObject{{"kernel", qt(entry.kernels[step])},
                                     {"time_ns", std::round(estimateMedian(times).median)}});
    json["time_ns"] = entry.time.median;
    json["interval_ns"] = QJsonArray{entry.time.low, entry.time.high};
    json["samples_ns"] = samples;
    json["steps"] = steps;
    json["rounds"] = qint64(entry.roundMedians.size());
    json["warm_ups"] = qint64(entry.samples.warmUps);
    json["stable"] = entry.samples.end == Samples::End::Stable;
    json["near_timer_resolution"] = entry.isNearResolution;
    json["changed_no_output"] = entry.changedNothing;
    json["gflops"] = orNull(entry.gflops());
    json["gbps"] = orNull(entry.gbps());
    json["bytes_estimated"] = entry.bytesAreEstimated;
}

QJsonObject entryAsJson(const BenchReport& bench, const BenchEntry& entry)
{
    constexpr std::array outputs{"not-compared", "agree", "differ"};
    constexpr std::array differences{"faster", "slower", "no clear difference"};
    QJsonObject json{{"label", qt(entry.label)},
                     {"variant", entry.variant.empty() ? QJsonValue() : qt(entry.variant)},
                     {"device", qt(entry.device.name)},
                     {"status", qt(nameOf(entry.status))},
                     {"time_ns", QJsonValue()}};
    if (entry.sweepValue)
        json["sweep"] = QJsonObject{{qt(bench.sweepName), entry.sweepValue->toDouble()}};
    if (entry.isTimed())
        addTimes(json, entry);
    if (entry.baseline) {
        json["baseline"] = qint64(*entry.baseline);
        json["outputs"] = outputs.at(static_cast<std::size_t>(entry.outputs));
    }
    if (entry.difference) {
        json["difference"] = differences.at(static_cast<std::size_t>(*entry.difference));
        json["speedup"] = orNull(speedUpOf(bench, entry));
    }
    return json;
}

std::string csvNumber(std::optional<double> value)
{
    return value ? fmt::format("{}", *value) : "";
}

void addTrack(QJsonArray& events, int process, int thread, const char* name, const std::vector<CommandTiming>& commands)
{
    constexpr std::array kinds{"upload", "kernel", "download"};
    events.append(QJsonObject{{"ph", "M"},
                              {"name", "thread_name"},
                              {"pid", process},
                              {"tid", thread},
                              {"args", QJsonObject{{"name", name}}}});
    for (const CommandTiming& command : commands) {
        const QString kind = kinds.at(static_cast<std::size_t>(command.kind));
        const bool isKernel = command.kind == CommandTiming::Kind::Kernel;
        events.append(QJsonObject{{"ph", "X"},
                                  {"name", isKernel ? qt(command.name) : kind + ' ' + qt(command.name)},
                                  {"cat", kind},
                                  {"pid", process},
                                  {"tid", thread},
                                  {"ts", double(command.start) / 1000},
                                  {"dur", double(command.end - command.start) / 1000},
                                  {"args", isKernel ? QJsonObject() : QJsonObject{{"bytes", qint64(command.bytes)}}}});
    }
}

} // namespace

std::string benchAsJson(const BenchReport& bench)
{
    QJsonArray results;
    QJsonArray ceilings;
    CeilingsByDevice unlisted = bench.ceilings;
    for (const BenchEntry& entry : bench.entries) {
        results.append(entryAsJson(bench, entry));
        if (const auto measured = unlisted.extract(entry.device.id))
            ceilings.append(QJsonObject{{"device", qt(entry.device.name)},
                                        {"gbps", measured.mapped().gbps},
                                        {"gflops", measured.mapped().gflops},
                                        {"gflops_independent", measured.mapped().independentGflops}});
    }
    return textOf({{"status", qt(nameOf(bench.report.status))}, {"results", results}, {"ceilings", ceilings}});
}

std::string benchAsCsv(const BenchReport& bench)
{
    std::string csv = "variant,device,sweep,value,status,median_ns,low_ns,high_ns,samples,gflops,gbps,bytes_estimated,"
                      "speedup,verdict\r\n";
    for (const BenchEntry& entry : bench.entries) {
        const auto ifTimed = [&entry](double value) { return entry.isTimed() ? csvNumber(value) : ""; };
        const std::vector<std::string> cells{csvCell(entry.variant),
                                             csvCell(entry.device.name),
                                             csvCell(bench.sweepName),
                                             entry.sweepValue ? entry.sweepValue->toString() : "",
                                             std::string(nameOf(entry.status)),
                                             ifTimed(entry.time.median),
                                             ifTimed(entry.time.low),
                                             ifTimed(entry.time.high),
                                             std::to_string(entry.time.count),
                                             csvNumber(entry.gflops()),
                                             csvNumber(entry.gbps()),
                                             entry.bytesAreEstimated ? "true" : "false",
                                             csvNumber(speedUpOf(bench, entry)),
                                             csvCell(verdictOf(bench, entry))};
        csv += fmt::format("{}\r\n", fmt::join(cells, ","));
    }
    return csv;
}

std::string benchAsChromeTrace(const BenchReport& bench)
{
    QJsonArray events;
    int process = 0;
    for (const BenchEntry& entry : bench.entries) {
        events.append(QJsonObject{{"ph", "M"},
                                  {"name", "process_name"},
                                  {"pid", ++process},
                                  {"args", QJsonObject{{"name", qt(fullNameOf(bench, entry))}}}});
        addTrack(events, process, 1, "The checked run", entry.runCommands);
        addTrack(events, process, 2, "The last round of repeats", entry.repeatCommands);
    }
    return textOf({{"traceEvents", events}, {"displayTimeUnit", "ns"}});
}

} // namespace clyde
