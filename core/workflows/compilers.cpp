#include "workflows/compilers.h"

#include "device/language_options.h"
#include "device/simulator_device.h"
#include "workflows/device_macros.h"
#include "workflows/language_client.h"

namespace clyde {
namespace {

Dialect dialectOf(const DeviceInfo& device, const std::vector<std::string>& options)
{
    Dialect dialect{languageVersionOf(options, device), device.languageVersion, device.extensions};
    if (device.hasImages)
        dialect.extensions.emplace_back("__opencl_c_images");
    return dialect;
}

/// Each of findDeviceMacros()'s settings as an argument of clang's.
std::string asClangArgument(std::string_view setting)
{
    setting.remove_prefix(macroOption.size());
    return setting.starts_with('!') ? fmt::format("-U{}", setting.substr(1)) : fmt::format("-D{}", setting);
}

Compiler compilerWith(Session& session, const ProgramPlan& program, const DeviceInfo& device,
                      const std::vector<std::string>& macros)
{
    const auto ask = [&session, kind = program.kind, device, macros](const ProgramSource& source,
                                                                     const std::vector<SourceLocation>& places) {
        Result<ClangProgram> text = toClangProgram({.kind = kind, .source = source}, device);
        if (!text)
            return CompilerFacts();
        std::ranges::transform(macros, std::back_inserter(text->arguments), asClangArgument);
        return askClang(session, FactsRequest{std::move(*text), places}).value_or(CompilerFacts());
    };
    return {ask, dialectOf(device, program.source.options), dialectOf(simulatorDevice(), {})};
}

} // namespace

Compiler compilerFor(Session& session, const ProgramPlan& program, const DeviceInfo& device)
{
    return compilerWith(session, program, device, {});
}

Compiler exactCompilerFor(Session& session, const ProgramPlan& program, const DeviceInfo& device, Timeout timeout)
{
    return compilerWith(
        session, program, device,
        findDeviceMacros(session, device, program.source, timeout).value_or(std::vector<std::string>()));
}

Compiler foreignCompilerFor(Session& session, const ProgramPlan& program)
{
    Compiler compiler = compilerFor(session, program, simulatorDevice());
    compiler.device.reset();
    return compiler;
}

} // namespace clyde
