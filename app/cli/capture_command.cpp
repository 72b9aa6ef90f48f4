#include "capture/capture.h"
#include "cli/commands.h"
#include "cli/long_work.h"
#include "cli/output.h"

#include <cstdio>

namespace clyde {
namespace {

constexpr std::size_t mostOutputKept = 16 << 20;

constexpr const char* captureFooter = R"(The exit code is the program's own, or 2 if it could not be started.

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

int captureLaunches(const Options& options, const CaptureRequest& request)
{
    Session session;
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
    if (!recording) {
        refuse(report, recording.error());
        return finish(options, report);
    }

    session.control().stopRequested = false;
    const Capture capture = [&] {
        const LongWork work(session, "Ctrl+C drops the rest");
        return writeExperiments(session, request, *recording);
    }();
    report.diagnostics = capture.diagnostics;
    // Standard output is the program's alone.
    if (!options.json)
        std::fputs(captureToText(capture).c_str(), stderr);
    CommandOutput output{.json = captureToJson(capture, recording->exitCode)};
    output.json["output_bytes_cut"] = report.outputBytesCut;
    finish(options, report, output);
    return recording->exitCode;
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
    syntax.footer(captureFooter);
    return [&options, request, skipsVerifying] {
        request->verifies = !*skipsVerifying;
        return captureLaunches(options, *request);
    };
}

} // namespace clyde
