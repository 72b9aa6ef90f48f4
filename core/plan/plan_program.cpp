#include "base/text.h"
#include "base/units.h"
#include "device/simulator_device.h"
#include "experiment/suggestion.h"
#include "plan/build_options.h"
#include "plan/planner.h"
#include "plan/scope.h"
#include "plan/source_names.h"
#include "source/c_tokens.h"
#include "source/embedded_source.h"
#include "source/headers.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace clyde {
namespace {

constexpr std::uint64_t maxModuleSize = 2ULL << 30;

/// OpenCL C for exactly this value.
std::string literalOf(const Number& number)
{
    if (std::isnan(number.toDouble()))
        return "NAN";
    if (std::isinf(number.toDouble()))
        return number.toDouble() < 0 ? "-INFINITY" : "INFINITY";
    if (number == Number(INT64_MIN))
        return "(-9223372036854775807L-1)";
    return number.toString() + (number.isInteger() && *number.toWhole() > INT64_MAX ? "UL" : "");
}

/// "NAME", or "NAME(a,b)". Drivers split options at any kind of blank, so nothing else may get through.
bool isMacroName(std::string_view name)
{
    const std::size_t open = std::min(name.find('('), name.size());
    const auto suitsParameters = [](char c) { return c == ',' || c == '.' || isIdentifier(std::string{'_', c}); };
    return isIdentifier(name.substr(0, open)) &&
           (open == name.size() ||
            (name.ends_with(')') && std::all_of(name.begin() + open + 1, name.end() - 1, suitsParameters)));
}

Result<> addDefine(ProgramSource& source, const Define& define, const SourceLocation& location)
{
    if (!isMacroName(define.name))
        return failAt(location, "'{}' cannot be the name of a define", define.name);
    if (define.value.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos)
        return failAt(location, "the value of the define '{}' must be one line", define.name);
    if (std::ranges::find(source.defines, define.name, &Define::name) == source.defines.end())
        source.defines.push_back(define);
    return {};
}

void addIncludeFolder(ProgramSource& source, const std::string& folder)
{
    if (std::ranges::find(source.includeFolders, folder) == source.includeFolders.end())
        source.includeFolders.push_back(folder);
}

/// After all include folders are known.
Result<> addForcedIncludes(ProgramSource& source, const Word& options, const TextOverlay& overlay)
{
    const std::string folder = folderOf(options.location.file);
    const BuildOptions parsed = CLYDE_TRY(parseBuildOptions(options));
    for (const std::string& name : parsed.forcedIncludes)
        source.forcedIncludes.push_back(
            CLYDE_TRY(locatedAt(options.location, findForcedInclude(name, folder, source, overlay))));
    return {};
}

Result<> checkLanguageVersion(std::string_view option, const DeviceInfo& device)
{
    constexpr std::string_view prefix = "-cl-std=cl";
    const auto wanted =
        lowerCase(option).starts_with(prefix) ? Number::parse(option.substr(prefix.size())) : std::nullopt;
    if (wanted && std::round(wanted->toDouble() * 100) > std::max(device.languageVersion, device.version))
        return fail("{} lacks OpenCL C {}: its newest version is {}.{}", device.name, option.substr(prefix.size()),
                    device.languageVersion / 100, device.languageVersion % 100 / 10);
    return {};
}

Result<> addDefinesAndOptions(ProgramSource& source, const Experiment& experiment, const DeviceInfo& device)
{
    const Scope scope = CLYDE_TRY(evaluateScopeBeforeBuild(experiment, device));
    for (const DefineSpec& define : experiment.defines) {
        const auto* typed = std::get_if<std::string>(&define.value);
        const std::string value = typed != nullptr ? *typed : literalOf(scope.at(define.name.text));
        CLYDE_TRY(addDefine(source, {define.name.text, value}, define.name.location));
    }
    for (const Word& text : experiment.options) {
        const BuildOptions options = CLYDE_TRY(parseBuildOptions(text));
        for (const Define& define : options.defines)
            CLYDE_TRY(addDefine(source, define, text.location));
        for (const std::string& folder : options.includeFolders)
            addIncludeFolder(source, folder);
        for (const std::string& option : options.others) {
            CLYDE_TRY(locatedAt(text.location, checkLanguageVersion(option, device)));
            source.options.push_back(option);
        }
    }
    return {};
}

/// Drivers take a zero byte for the end of the program.
Result<> checkForZeros(const std::string& path, std::string_view text)
{
    const std::size_t zero = text.find('\0');
    if (text.find_first_not_of(std::string_view("\0\r\n", 3), zero) == std::string_view::npos)
        return {};
    const LineIndex lines(text);
    return tl::unexpected(Error{"this file has a zero byte here, so it is not plain UTF-8 text",
                                {path, lines.lineAt(zero), lines.columnAt(zero)},
                                "Remove that byte. If the file is in UTF-16, save it as UTF-8."});
}

void addLaunchedKernels(const std::vector<StepSpec>& steps, std::vector<std::string>& kernels)
{
    for (const StepSpec& step : steps) {
        kernels.push_back(step.kernel.text);
        addLaunchedKernels(step.steps, kernels);
    }
}

Result<> addSources(ProgramPlan& program, const Experiment& experiment, const DeviceInfo& device,
                    const TextOverlay& overlay, const SourceHints& hints)
{
    if (!device.hasCompiler)
        return failAt(experiment.sources[0].location, "{} has no compiler: give it a program with 'binary'",
                      device.name);
    if (experiment.link && !device.hasLinker)
        return failAt(*experiment.link, "{} has no linker: leave out 'link' to join the sources instead", device.name);
    program.kind = experiment.link ? ProgramPlan::Kind::Linked : ProgramPlan::Kind::Joined;
    std::vector<std::string> kernels{hints.kernel};
    addLaunchedKernels(experiment.steps, kernels);
    std::uint64_t size = 0;
    for (const Word& path : experiment.sources) {
        std::string text = CLYDE_TRY(locatedAt(path.location, readText(path.text, overlay)));
        CLYDE_TRY(checkForZeros(path.text, text));
        size += text.size();
        if (size > maxProgramTextSize)
            return failAt(path.location, "with '{}', the sources exceed the limit of {} in all", fileNameOf(path.text),
                          formatBytes(maxProgramTextSize));
        program.source.sources.push_back(CLYDE_TRY(sourceFrom(path.text, std::move(text), kernels)));
        addIncludeFolder(program.source, folderOf(path.text));
    }
    for (const Word& folder : experiment.include) {
        if (std::error_code ignored; !std::filesystem::is_directory(folder.text, ignored))
            return failAt(folder.location, "the include folder '{}' does not exist", folder.text);
        addIncludeFolder(program.source, folder.text);
    }
    return {};
}

Result<> addModule(ProgramPlan& program, ProgramPlan::Kind kind, const Word& path)
{
    std::string bytes = CLYDE_TRY(locatedAt(path.location, readFile(path.text, maxModuleSize)));
    if (bytes.empty())
        return failAt(path.location, "'{}' is empty", path.text);
    if (kind == ProgramPlan::Kind::Spirv && !bytes.starts_with("\x03\x02\x23\x07") &&
        !bytes.starts_with("\x07\x23\x02\x03"))
        return failAt(path.location, "'{}' is not a SPIR-V module", path.text);
    program.kind = kind;
    program.module = {path.text, std::move(bytes)};
    return {};
}

Result<> addBuiltinKernels(ProgramPlan& program, const std::vector<Word>& names, const DeviceInfo& device)
{
    program.kind = ProgramPlan::Kind::Builtin;
    for (const Word& name : names) {
        if (device.builtinKernels.empty())
            return failAt(name.location, "{} has no built-in kernels", device.name);
        if (std::ranges::find(device.builtinKernels, name.text) == device.builtinKernels.end())
            return unknownName("built-in kernel", name.text, device.builtinKernels, name.location);
        program.builtinKernels.push_back(name.text);
    }
    return {};
}

} // namespace

Result<ProgramPlan> planProgram(const Experiment& experiment, const DeviceInfo& device, const TextOverlay& overlay,
                                const SourceHints& hints)
{
    if (isSimulator(device) && (experiment.binary || experiment.spirv || !experiment.builtin.empty()))
        return fail("the simulator needs a program's source text: it cannot run binaries, SPIR-V or built-in kernels");
    if (experiment.spirv && !device.hasSpirv)
        return failAt(experiment.spirv->location, "{} lacks SPIR-V support", device.name);
    ProgramPlan program;
    if (experiment.binary)
        CLYDE_TRY(addModule(program, ProgramPlan::Kind::Binary, *experiment.binary));
    else if (experiment.spirv)
        CLYDE_TRY(addModule(program, ProgramPlan::Kind::Spirv, *experiment.spirv));
    else if (!experiment.builtin.empty())
        CLYDE_TRY(addBuiltinKernels(program, experiment.builtin, device));
    else if (!experiment.sources.empty())
        CLYDE_TRY(addSources(program, experiment, device, overlay, hints));
    else
        return fail("there is no source file to build");
    CLYDE_TRY(addDefinesAndOptions(program.source, experiment, device));
    if (!program.source.sources.empty())
        for (const Word& options : experiment.options)
            CLYDE_TRY(addForcedIncludes(program.source, options, overlay));
    program.source.computedIncludes = hints.computedIncludes;
    CLYDE_TRY(collectHeaders(program.source, overlay));
    if (isSimulator(device))
        program.simulatorOptions = simulatorOptionsFor(program.source, device);
    return program;
}

} // namespace clyde
