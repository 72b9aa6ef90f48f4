#include "cli/run_output.h"

#include "base/units.h"
#include "cli/buffer_output.h"
#include "data/formats/data_file.h"
#include "device/device_choice.h"
#include "plan/image_formats.h"
#include "plan/launch_facts.h"

namespace clyde {
namespace {

constexpr std::uint64_t mostPrintedScalars = 1 << 24;

std::string durationText(std::uint64_t nanoseconds)
{
    return formatDuration(static_cast<double>(nanoseconds));
}

void addKernelOutput(CommandOutput& output, const Report& report)
{
    output.text += report.output;
    if (!report.output.empty() && !report.output.ends_with('\n'))
        output.text += '\n';
    if (report.outputBytesCut > 0) {
        const std::string note =
            fmt::format("[output cut here: at least {} more]\n", formatBytes(report.outputBytesCut));
        output.text += note;
        output.json["output"] = report.output + '\n' + note;
    }
    output.json["output_bytes_cut"] = report.outputBytesCut;
}

void addSteps(CommandOutput& output, const Report& report)
{
    output.text += fmt::format("Device   {}\nBuild    {}{}\n", fullNameOf(*report.device),
                               durationText(report.build->timeNs), report.build->cached ? " (cached)" : "");
    output.json["steps"] = JsonValue::array();
    for (std::size_t index = 0; index < report.run->steps.size(); ++index) {
        const KernelStep& step = report.plan->steps[index];
        const StepTiming& timing = report.run->steps[index];
        if (!step.timed || timing.launches == 0)
            continue;
        output.json["steps"].push_back({{"kernel", step.kernel},
                                        {"time_ns", timing.totalNs},
                                        {"launches", timing.launches},
                                        {"min_ns", timing.minNs},
                                        {"max_ns", timing.maxNs},
                                        {"first_launch_cost_ns", timing.firstLaunchCostNs}});
        output.text += fmt::format("Kernel   {:<12} {}", step.kernel, durationText(timing.totalNs));
        if (timing.launches > 1)
            output.text += fmt::format(" in {} launches of {} to {}", formatCount(timing.launches),
                                       durationText(timing.minNs), durationText(timing.maxNs));
        if (timing.firstLaunchCostNs > 1'000'000)
            output.text += fmt::format("  (the first launch cost {} more)", durationText(timing.firstLaunchCostNs));
        output.text += '\n';
    }
}

void addCommands(CommandOutput& output, const Report& report, const Options& options)
{
    if (!options.json && !options.verbose)
        return;
    output.json["commands"] = JsonValue::array();
    for (const CommandTiming& command : report.run->commands) {
        const LaunchFacts facts =
            command.kind == CommandTiming::Kind::Kernel ? factsOfLaunch(report, command.launch) : LaunchFacts();
        const char* kind = std::array{"upload", "kernel", "download"}.at(static_cast<std::size_t>(command.kind));
        output.json["commands"].push_back({{"kind", kind},
                                           {"name", command.name},
                                           {"bytes", command.bytes},
                                           {"queued_ns", command.queued},
                                           {"submitted_ns", command.submitted},
                                           {"start_ns", command.start},
                                           {"end_ns", command.end}});
        JsonValue& json = output.json["commands"].back();
        if (facts.counters) {
            json["counters"]["iteration"] = facts.counters->iteration;
            for (const Counters::Named& counter : facts.counters->named)
                json["counters"][counter.name] = counter.pass;
        }
        for (const auto& [name, value] : facts.arguments)
            json["args"][name] = value;
        if (options.verbose)
            output.text += fmt::format("  {:<8} {:<12} queued {:>8}  submitted {:>8}  start {:>8}  end {:>8}{}\n", kind,
                                       command.name, durationText(command.queued), durationText(command.submitted),
                                       durationText(command.start), durationText(command.end),
                                       facts.describe().empty() ? "" : "  " + facts.describe());
    }
}

/// Brings a remote device's result here, or says in the report why not.
bool fetchResult(Report& report, const Array& array)
{
    const Result<> fetched = array.stored.fetch();
    if (!fetched) {
        refuse(report, fetched.error());
        report.status = Status::DriverError;
    }
    return fetched.has_value();
}

/// `buffers` gets their JSON. Those that are not printed get a summary only if `listsAll`.
void addBuffers(CommandOutput& output, JsonValue& buffers, Report& report, const Options& options, bool listsAll)
{
    std::vector<std::size_t> printed;
    for (std::size_t index = 0; index < report.run->buffers.size(); ++index) {
        const BufferPlan& buffer = report.plan->buffers[index];
        const Statistics& statistics = report.run->buffers[index].statistics;
        if (std::ranges::count(options.printed, buffer.name) > 0)
            printed.push_back(index);
        else if (!listsAll)
            continue;
        buffers[buffer.name] = summaryToJson(buffer.contents, statistics);
        output.text += fmt::format("{:<8} {:<12} {}\n", buffer.image ? "Image" : "Buffer", buffer.name,
                                   summaryToText(buffer.contents, statistics));
    }
    for (const std::size_t index : printed) {
        const std::string& name = report.plan->buffers[index].name;
        const BufferResult& result = report.run->buffers[index];
        if (result.statistics.count > mostPrintedScalars)
            refuse(report, {.message = fmt::format("'{}' has too many values to print; the limit is {}", name,
                                                   formatCount(mostPrintedScalars)),
                            .help = "Use --save."});
        else if (!fetchResult(report, *result.after))
            break;
        else
            buffers[name]["values"] =
                output.stream([name, array = *result.after, asJson = options.json](const ByteSink& sink) {
                    asJson ? streamValuesAsJson(array, sink) : streamValuesAsText(name, array, sink);
                });
    }
}

void addChecks(CommandOutput& output, const Report& report)
{
    const std::vector<CheckResult>& checks = report.run->checks;
    output.json["checks"] = JsonValue::array();
    for (std::size_t index = 0; index < checks.size(); ++index)
        output.json["checks"].push_back({{"buffer", report.plan->buffers[report.plan->checks[index].buffer].name},
                                         {"passed", checks[index].passed},
                                         {"mismatches", checks[index].comparison.mismatchedElements}});
    if (!checks.empty())
        output.text += fmt::format("Checks   {} of {} passed\n", std::ranges::count_if(checks, &CheckResult::passed),
                                   checks.size());
}

void saveBuffers(Report& report, const Options& options)
{
    const std::vector<BufferPlan>& buffers = report.plan->buffers;
    for (const SaveRequest& save : options.saved) {
        const std::size_t index = std::ranges::find(buffers, save.buffer, &BufferPlan::name) - buffers.begin();
        const Array& result = *report.run->buffers[index].after;
        if (!fetchResult(report, result))
            return;
        if (const Result<> written = writeDataFile(save.path, result, pixelLayoutOf(buffers[index])); !written)
            refuse(report, written.error());
    }
}

} // namespace

Request requestToRun(const Options& options)
{
    Request request = withExperimentBeside(options.request);
    request.wantedData = options.printed;
    for (const SaveRequest& save : options.saved)
        request.wantedData->push_back(save.buffer);
    return request;
}

CommandOutput describeRun(Report& report, const Options& options)
{
    CommandOutput output;
    addKernelOutput(output, report);
    if (report.isDrafted && report.plan)
        output.text += "This launch was drafted from the kernel. 'clyde new' writes it to a file that you can edit.\n";
    if (report.run) {
        addSteps(output, report);
        addCommands(output, report, options);
        addBuffers(output, output.json["buffers"] = JsonValue::object(), report, options, true);
        addChecks(output, report);
        saveBuffers(report, options);
    }
    return output;
}

void addNamedBuffers(CommandOutput& output, JsonValue& buffers, Report& report, const Options& options)
{
    addBuffers(output, buffers, report, options, false);
    saveBuffers(report, options);
}

void addBuffersOfRun(CommandOutput& output, Report& report, Session& session, const Options& options)
{
    Report ran = runExperiment(session, requestToRun(options));
    if (!ran.run) {
        report.status = ran.status;
        report.diagnostics.push_back(ran.diagnostics.back());
        return;
    }
    report.plan = std::move(ran.plan);
    report.run = std::move(ran.run);
    addBuffers(output, output.json["buffers"] = JsonValue::object(), report, options, true);
    saveBuffers(report, options);
}

} // namespace clyde
