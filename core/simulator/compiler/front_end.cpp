#include "simulator/compiler/front_end.h"

#include "device/language_options.h"
#include "device/simulator_device.h"
#include "diagnostics/builtins.h"
#include "protocol/clang_program.h"
#include "simulator/machine/site.h"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/PreprocessorOptions.h>

namespace clyde::sim {
namespace {

// clang-format off
constexpr std::array fixedArguments{
    "-triple", "spir64", "-U__SPIR__", "-U__SPIR64__", // as SPIR, clang's header defines extensions that the device may lack
    "-O1", "-disable-llvm-passes", // at -O0, clang leaves out the bodies of C's inline functions
    "-disable-lifetime-markers", "-relaxed-aliasing", "-fpreserve-vec3-type", "-fno-threadsafe-statics",
    "-debug-info-kind=standalone", "-dwarf-version=4", "-fdebug-compilation-dir=.",
    "-cl-kernel-arg-info", "-finclude-default-header", "-ferror-limit", "100"};
// clang-format on

std::vector<std::string> argumentsFor(const std::vector<std::string>& options)
{
    std::vector<std::string> arguments(fixedArguments.begin(), fixedArguments.end());
    for (const std::string& folder : clangIncludeFolders())
        arguments.insert(arguments.end(), {"-internal-isystem", folder});
    if (std::ranges::none_of(options, [](const std::string& option) { return option.starts_with("-cl-ext="); }))
        std::ranges::copy(languageOptions(options, simulatorDevice()), std::back_inserter(arguments));
    for (auto option = options.begin(); option != options.end(); ++option) {
        const bool takesOperand = option->starts_with("-D") || option->starts_with("-U") || option->starts_with("-I");
        if (takesOperand && option->size() == 2 && option + 1 != options.end())
            arguments.insert(arguments.end(), {*option, *++option});
        else if (takesOperand || option->starts_with("-cl-") || isSharedWithClang(*option))
            arguments.push_back(*option);
    }
    for (const char* option : {"-cl-opt-disable", "-cl-no-subgroup-ifp"})
        std::erase(arguments, option);
    return arguments;
}

/// The text that makes the macros as the device has them. It comes after clang's own header.
std::string deviceMacrosIn(const std::vector<std::string>& options)
{
    std::string text;
    for (llvm::StringRef option : options) {
        if (!option.consume_front(macroOption))
            continue;
        const bool isAbsent = option.consume_front("!");
        const auto [name, value] = option.split('=');
        if (isAbsent || !value.empty())
            text += fmt::format("#undef {}\n", name.str());
        if (!isAbsent)
            text +=
                fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", name.str(), value.empty() ? "1" : value.str());
    }
    return "#pragma clang system_header\n" + text;
}

std::unique_ptr<llvm::Module> runClang(llvm::LLVMContext& context, const std::string& text, const std::string& macros,
                                       const std::vector<std::string>& arguments, std::string& log)
{
    log.clear();
    llvm::raw_string_ostream stream(log);
    std::vector<const char*> words{"-x", "cl"};
    for (const std::string& argument : arguments)
        words.push_back(argument.c_str());

    clang::CompilerInstance clang;
    const auto startDiagnostics = [&] {
        clang.createDiagnostics(new clang::TextDiagnosticPrinter(stream, &clang.getDiagnosticOpts()));
    };
    startDiagnostics();
    if (!clang::CompilerInvocation::CreateFromArgs(clang.getInvocation(), words, clang.getDiagnostics()))
        return nullptr;
    startDiagnostics(); // now with the options on warnings
    clang.setVerboseOutputStream(stream);
    clang.getFrontendOpts().Inputs = {{llvm::MemoryBufferRef(text, mainFileName), clang.getFrontendOpts().DashX}};
    clang.getCodeGenOpts().MainFileName = mainFileName;
    constexpr const char* macroFile = "/device-macros.h";
    clang.getPreprocessorOpts().addRemappedFile(macroFile, llvm::MemoryBuffer::getMemBuffer(macros).release());
    clang.getPreprocessorOpts().Includes.emplace_back(macroFile);

    clang::EmitLLVMOnlyAction action(&context);
    return clang.ExecuteAction(action) ? action.takeModule() : nullptr;
}

} // namespace

std::unique_ptr<llvm::Module> compileSource(llvm::LLVMContext& context, const std::string& text,
                                            const std::vector<std::string>& options, std::string& log)
{
    std::vector<std::string> arguments = argumentsFor(options);
    arguments.emplace_back("-fdeclare-opencl-builtins");
    const std::string macros = deviceMacrosIn(options);
    std::unique_ptr<llvm::Module> module = runClang(context, text, macros, arguments, log);
    // Only the full header declares vendors' functions, and it takes several times as long as the rest.
    const auto lacks = [&log](const char* vendor) { return log.find(vendor) != std::string::npos; };
    if (module || !std::ranges::any_of(std::array{"'intel_", "'amd_", "'arm_"}, lacks))
        return module;
    arguments.pop_back();
    return runClang(context, text, macros, arguments, log);
}

} // namespace clyde::sim
