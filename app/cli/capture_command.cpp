#include "base/units.h"
#include "capture/capture.h"
#include "cli/commands.h"
#include "cli/long_work.h"
#include "cli/output.h"
#include "device/device_choice.h"
#include "system/signals.h"

#include <cstdio>
#include <cstring>

namespace clyde {
namespace {

constexpr std::size_t mostOutputKept = 16 << 20;

constexpr const char* captureFooter =
    R"(The exit code is the program's own; or 2 if it could not be started or its launches not be
written, and 3 if its time ran out.

Example:
  clyde capture -o captured --launch 1 -- ./solver input.dat   # the first launch of each kernel)";

JsonValue captureToJson(const Capture& capture, int exitCode)
{
    JsonValue launches = JsonValue::array();
    for (const CapturedLaunch& launch : capture.launches)
        launches.push_back(
            {{"kernel", launch.kernel},
             {"launch", launch.number},
             {"status", nameOf(launch.outcome)},
             {"experiment", launch.experiment.empty() ? JsonValue() : JsonValue(displayPath(launch.experiment))},
             {"notes", launch.notes}});
    return {{"exit_code", exitCode},
            {"launches_seen", capture.launchesSeen},
            {"launches_chosen", capture.launchesChosen},
            {"bytes", capture.bytes},
            {"launches", std::move(launches)}};
}

std::string captureToText(const Capture& capture)
{
    std::string text = capture.summary() + '\n';
    for (const CapturedLaunch& launch : capture.launches) {
        text += fmt::format("  {:<14}{}\n", nameOf(launch.outcome),
                            launch.experiment.empty() ? fmt::format("launch {} of {}", launch.number, launch.kernel)
                                                      : displayPath(launch.experiment));
        for (const std::string& note : launch.notes)
            text += fmt::format("{:<18}{}\n", "", note);
    }
    return text;
}

void addEndOfProgram(Report& report, const CaptureRequest& request, const ProgramRecording& recording)
{
    const auto tell = [&report](Status status, std::string message) {
        if (status != Status::Ok)
            report.status = status;
        const bool isError = status == Status::Crashed || status == Status::TimedOut;
        report.diagnostics.push_back(
            {isError ? Severity::Error : Severity::Warning, Origin::Run, {}, std::move(message)});
    };
    if (recording.timedOut)
        tell(Status::TimedOut,
             fmt::format("the program was ended after {}, its time limit",
                         formatDuration(double(std::chrono::nanoseconds(*request.programTimeout).count()))));
    else if (recording.signal != 0)
        tell(isSentToEnd(recording.signal) ? Status::Stopped : Status::Crashed,
             fmt::format("the program was ended by signal {} ({})", recording.signal, nameOfSignal(recording.signal)));
    else if (recording.exitCode != 0)
        tell(Status::Ok, fmt::format("the program exited with code {}", recording.exitCode));
}

int captureLaunches(const Options& options, const CaptureRequest& request)
{
    Session session;
    if (!request.device.empty() || !request.host.empty())
        if (const Result<DeviceInfo> device = chooseDevice(devicesFor(session, options.request), request.device);
            !device)
            return finishWithRefusal(options, device.error());
    Report report;
    ProgramStreams streams;
    if (options.json)
        streams.printed = [&report](std::string_view text) {
            const std::string_view kept = text.substr(0, mostOutputKept - report.output.size());
            report.output += kept;
            report.outputBytesCut += text.size() - kept.size();
        };
    const Result<ProgramRecording> recording = [&] {
        const LongWork work(session, {}); // Ctrl+C is for the program; what it did so far is still wanted
        return recordProgram(session.control(), request, streams);
    }();
    if (!recording)
        return finishWithRefusal(options, recording.error());

    session.control().stopRequested = false;
    const Capture capture = [&] {
        const LongWork work(session, "Ctrl+C drops the rest");
        return writeExperiments(session, request, *recording);
    }();
    report.diagnostics = capture.diagnostics;
    if (hasErrors(capture.diagnostics))
        report.status = Status::Invalid;
    addEndOfProgram(report, request, *recording);
    // Standard output is the program's alone.
    if (!options.json)
        std::fputs(captureToText(capture).c_str(), stderr);
    CommandOutput output{.json = captureToJson(capture, recording->exitCode)};
    output.json["output_bytes_cut"] = report.outputBytesCut;
    const int ownCode = finish(options, report, output);
    return recording->exitCode == 0 || recording->timedOut ? ownCode : recording->exitCode;
}

} // namespace

Action captureCommand(Syntax& syntax, Options& options)
{
    const auto request = std::make_shared<CaptureRequest>();
    const auto skipsVerifying = std::make_shared<bool>();
    CaptureFilter& filter = request->filter;
    syntax.positionals("PROGRAM", "The program and its arguments, after --", request->command);
    syntax.text("-o,--output", "FOLDER", "Where to write the experiments, each in a new folder", request->folder);
    syntax.require("--output");
    syntax.repeated("--kernel", "NAME", "Capture only these kernels; * stands for any text",
                    [&filter](const std::string& name) {
                        filter.kernels.push_back(name);
                        return Result<>();
                    });
    syntax.repeated("--launch", "NUMBERS", "Capture only these launches of each kernel, from 1, as in 1,4-6,10-",
                    [&filter](const std::string& text) {
                        return parseLaunchRanges(text).map([&](const std::vector<LaunchRange>& ranges) {
                            filter.launches.insert(filter.launches.end(), ranges.begin(), ranges.end());
                        });
                    });
    syntax.count("--max-launches", "COUNT", fmt::format("Capture at most this many (default: {})", filter.mostLaunches),
                 1, INT32_MAX, [&filter](std::uint64_t count) { filter.mostLaunches = count; });
    syntax.value("--max-size", "SIZE", "Use at most this much disk, as in 500M (default: 1G)",
                 [&filter](const std::string& text) {
                     return parseByteCount(text).map([&](std::uint64_t bytes) { filter.mostBytes = bytes; });
                 });
    syntax.flag("--no-verify", "Do not run each experiment to see that it gives the recorded outputs", *skipsVerifying);
    syntax.flag("--keep-caches", "Leave PyOpenCL's cache on, though its binaries hide the source",
                request->keepsCaches);
    syntax.text("--device", "DEVICE", "Verify on this device (default: the one that each launch ran on)",
                options.request.device);
    addHostOption(syntax, options);
    addTimeoutOption(syntax, options, 0, "End the program after this long, and keep what was captured");
    syntax.footer(captureFooter);
    return [&options, request, skipsVerifying] {
        request->verifies = !*skipsVerifying;
        request->device = options.request.device;
        request->host = options.request.host;
        request->programTimeout = options.request.timeout;
        request->timeout = std::max(request->timeout, options.request.timeout);
        return captureLaunches(options, *request);
    };
}

} // namespace clyde
