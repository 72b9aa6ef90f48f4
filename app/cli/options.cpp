#include "cli/options.h"

#include "base/text.h"
#include "plan/input_files.h"
#include "remote/ssh_command.h"

#include "device/simulator_device.h"
#include "system/file_system.h"
#include <cstring>
#include <filesystem>

namespace clyde {
namespace {

/// Splits NAME=VALUE. Without '=', the value is `fallback`, or an error if that is null.
Result<Define> splitAssignment(const std::string& text, const char* fallback = nullptr)
{
    const std::size_t equals = text.find('=');
    if (equals == 0 || (equals == std::string::npos && fallback == nullptr))
        return fail("'{}' is not of the form NAME=VALUE", text);
    return Define{std::string(trimmed(text.substr(0, equals))),
                  equals == std::string::npos ? fallback : text.substr(equals + 1)};
}

} // namespace

void addPreprocessorOptions(Syntax& syntax, Options& options)
{
    Overrides& overrides = options.request.overrides;
    syntax.repeated("-D", "NAME[=VALUE]", "Define a macro", [&overrides](const std::string& text) {
        return splitAssignment(text, "1").map([&](const Define& define) { overrides.defines.push_back(define); });
    });
    syntax.repeated("-I", "FOLDER", "Search this folder for headers", [&overrides](const std::string& folder) {
        overrides.includeFolders.push_back(absolutePath(folder));
        return Result<>();
    });
}

void addHostOption(Syntax& syntax, Options& options)
{
    syntax.value("--host", "HOST", "Use the devices of this ssh destination", [&options](const std::string& host) {
        return checkHost(host).map([&] { options.request.host = host; });
    });
}

void addTimeoutOption(Syntax& syntax, Options& options, double defaultSeconds, const char* help)
{
    Request& request = options.request;
    const auto setTimeout = [&request](double seconds) {
        request.timeout = seconds == 0 ? Timeout() : std::chrono::milliseconds(std::llround(std::ceil(seconds * 1000)));
    };
    syntax.onChosen([setTimeout, defaultSeconds] { setTimeout(defaultSeconds); });
    syntax.seconds("--timeout", fmt::format("{}; 0 for no limit (default: {})", help, defaultSeconds), setTimeout);
}

void addBuildOptions(Syntax& syntax, Options& options, double timeoutSeconds)
{
    Request& request = options.request;
    syntax.text("--device", "DEVICE",
                "An index, P:D, cpu, gpu, accelerator, simulator or part of a name (default: a GPU, else the CPU)",
                request.device);
    syntax.count("--sub-group-size", "COUNT", "The size of sub-groups on the simulator (default: 32)", 1,
                 largestSubGroup, [&request](std::uint64_t size) { request.subGroupSize = size; });
    addHostOption(syntax, options);
    addPreprocessorOptions(syntax, options);
    syntax.text("--options", "TEXT", "Further build options, as one string", request.overrides.options);
    addTimeoutOption(syntax, options, timeoutSeconds);
}

void addSetOption(Syntax& syntax, Options& options)
{
    Overrides& overrides = options.request.overrides;
    syntax.repeated("--set", "NAME=VALUE", "Replace a param or a define", [&overrides](const std::string& text) {
        return splitAssignment(text).map([&](const Define& setting) { overrides.settings.push_back(setting); });
    });
}

void addExperimentOptions(Syntax& syntax, Options& options)
{
    Overrides& overrides = options.request.overrides;
    addSetOption(syntax, options);
    syntax.text("--variant", "NAME", "Use this variant of the experiment", overrides.variant);
    syntax.count("--seed", "NUMBER", "Add this to the seed of all random data", 0, UINT32_MAX,
                 [&overrides](std::uint64_t seed) { overrides.seed = seed; });
}

void addFileOptions(Syntax& syntax, Options& options)
{
    syntax.positionals("FILE", "An experiment, or a kernel, which gets defaults if it has none", options.request.files);
    syntax.text("--kernel", "NAME", "The kernel to launch, where there is no experiment", options.request.kernel);
}

void addBufferOptions(Syntax& syntax, Options& options)
{
    syntax.repeated("--print", "BUFFER", "Print this buffer's values", [&options](const std::string& name) {
        options.printed.push_back(name);
        return Result<>();
    });
    syntax.repeated("--save", "BUFFER=PATH", "Save a buffer as .npy, .csv, .tsv, .txt, .png or .bin",
                    [&options](const std::string& text) {
                        return splitAssignment(text).map([&](const Define& pair) {
                            options.saved.push_back({pair.name, pair.value});
                            options.writtenFiles.push_back(pair.value);
                        });
                    });
}

void addRunOptions(Syntax& syntax, Options& options, double timeoutSeconds)
{
    addFileOptions(syntax, options);
    addBufferOptions(syntax, options);
    syntax.count("--stop-after", "COUNT", "Run only this many launches, and apply no checks", 0, UINT64_MAX,
                 [&options](std::uint64_t launches) { options.request.stopAfter = launches; });
    syntax.flag("-v,--verbose", "Also list when each command was queued, started and ended", options.verbose);
    addBuildOptions(syntax, options, timeoutSeconds);
    addExperimentOptions(syntax, options);
}

Result<> checkResultPath(const std::string& path)
{
    if (extensionOf(path) == ".cl" || extensionOf(path) == ".h" || isExperimentFile(path))
        return fail("the results would replace '{}', which is a kernel or an experiment", path);
    std::error_code ignored;
    const std::string folder = folderOf(std::filesystem::weakly_canonical(absolutePath(path), ignored).string());
    if (!std::filesystem::is_directory(folder, ignored))
        return fail("cannot write '{}': its folder does not exist", path);
    if (const Result<> writable = checkWritable(folder); !writable)
        return fail("cannot write '{}': {}", path, writable.error().message);
    return {};
}

void addResultFileOption(Syntax& syntax, Options& options, const std::string& name, const std::string& help,
                         std::string& path)
{
    syntax.value(name, "FILE", help, [&options, &path](const std::string& given) {
        options.writtenFiles.push_back(given);
        return checkResultPath(path = given);
    });
}

Result<> checkWrittenFiles(const Options& options, const std::vector<std::string>& furtherInputs)
{
    return InputFiles{options.request.files, options.request.overrides, {}, furtherInputs}.checkOutputs(
        options.writtenFiles);
}

Request withExperimentBeside(Request request)
{
    if (request.files.size() != 1 || isExperimentFile(request.files.front()) || !request.kernel.empty())
        return request;
    std::error_code ignored;
    const std::string beside = experimentPathFor(absolutePath(request.files.front()));
    if (std::filesystem::exists(beside, ignored))
        request.files = {beside};
    return request;
}

} // namespace clyde
