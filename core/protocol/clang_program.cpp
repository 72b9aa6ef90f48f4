#include "protocol/clang_program.h"

#include "base/headers.h"
#include "base/option_kinds.h"

#include <algorithm>
#include <array>

namespace clyde {
namespace {

/// The build options that clang shares with drivers; it would refuse a vendor's own.
constexpr std::array<std::string_view, 13> sharedOptions{"-w",
                                                         "-Werror",
                                                         "-cl-opt-disable",
                                                         "-cl-single-precision-constant",
                                                         "-cl-denorms-are-zero",
                                                         "-cl-fp32-correctly-rounded-divide-sqrt",
                                                         "-cl-mad-enable",
                                                         "-cl-no-signed-zeros",
                                                         "-cl-unsafe-math-optimizations",
                                                         "-cl-finite-math-only",
                                                         "-cl-fast-relaxed-math",
                                                         "-cl-uniform-work-group-size",
                                                         "-cl-strict-aliasing"};

/// The standard's default is the newest 1.x version, but PoCL's is the newest of all.
std::string languageStandard(const ProgramSource& source, const DeviceInfo& device)
{
    if (std::ranges::any_of(source.options, choosesCpp))
        return std::ranges::any_of(source.options, [](const std::string& option) { return option.ends_with("++2021"); })
                   ? "CLC++2021"
                   : "CLC++";
    const bool isPocl = device.platform == "Portable Computing Language";
    const int version = isPocl ? device.version : std::min(device.languageVersion, 120);
    std::string standard = fmt::format("CL{}.{}", version / 100, version / 10 % 10);
    for (const std::string& option : source.options)
        for (const char* known : {"CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0"})
            if (option == std::string("-cl-std=") + known)
                standard = known;
    return standard;
}

} // namespace

std::vector<ProgramSource> ClangProgram::units() const
{
    if (!linked)
        return {source};
    TextOverlay texts;
    for (const auto* files : {&source.sources, &source.headers})
        for (const SourceFile& file : *files)
            texts[file.path] = file.text;
    std::vector<ProgramSource> result;
    for (const SourceFile& file : source.sources) {
        result.push_back({{file}, {}, source.includeFolders, source.defines, source.options, source.forcedIncludes});
        collectHeaders(result.back(), texts);
    }
    return result;
}

Result<ClangProgram> toClangProgram(const ProgramPlan& program, const DeviceInfo& device)
{
    const ProgramSource& source = program.source;
    if (source.sources.empty())
        return fail("the program has no source text");
    const std::string standard = languageStandard(source, device);
    std::vector<std::string> arguments{"-x",
                                       "cl",
                                       "-cl-std=" + standard,
                                       device.addressBits == 32 ? "--target=spir" : "--target=spir64",
                                       fmt::format("-D__OPENCL_VERSION__={}", device.version),
                                       device.hasImages ? "-D__IMAGE_SUPPORT__" : "-U__IMAGE_SUPPORT__"};
    std::string extensions = "-cl-ext=-all";
    for (const std::string& extension : device.extensions) {
        if (extension.starts_with("__") && standard != "CL3.0" && standard != "CLC++2021")
            continue;
        extensions += ",+" + extension;
        // clang defines macros only for the extensions that it knows.
        arguments.push_back("-D" + extension);
    }
    arguments.insert(arguments.end(), {"-Xclang", extensions});

    for (const Define& define : source.defines)
        arguments.push_back(fmt::format("-D{}={}", define.name, define.value));
    for (const std::string& folder : source.includeFolders)
        arguments.push_back("-I" + folder);
    for (const std::string& header : source.forcedIncludes) // -include alone would look for a .pch
        arguments.insert(arguments.end(), {"-Xclang", "-include", "-Xclang", header});
    for (const std::string& option : source.options)
        if (std::ranges::count(sharedOptions, option) > 0 || option.starts_with("-U"))
            arguments.push_back(option);
    return ClangProgram{source, program.kind == ProgramPlan::Kind::Linked, std::move(arguments)};
}

} // namespace clyde
