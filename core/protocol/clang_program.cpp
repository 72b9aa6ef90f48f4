#include "protocol/clang_program.h"

#include "device/language_options.h"
#include "source/headers.h"

namespace clyde {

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
        result.push_back({{file},
                          {},
                          source.includeFolders,
                          source.defines,
                          source.options,
                          source.forcedIncludes,
                          source.computedIncludes});
        collectHeaders(result.back(), texts);
    }
    return result;
}

Result<ClangProgram> toClangProgram(const ProgramPlan& program, const DeviceInfo& device)
{
    const ProgramSource& source = program.source;
    if (source.sources.empty())
        return fail("the program has no source text");
    std::vector<std::string> arguments = languageOptions(source.options, device);
    arguments.insert(arguments.end() - 1, "-Xclang"); // beside -cl-std, clang's driver drops -cl-ext
    arguments.insert(arguments.begin(), {"-x", "cl", device.addressBits == 32 ? "--target=spir" : "--target=spir64"});
    for (const Define& define : source.defines)
        arguments.push_back(fmt::format("-D{}={}", define.name, define.value));
    for (const std::string& folder : source.includeFolders)
        arguments.push_back("-I" + folder);
    for (const std::string& header : source.forcedIncludes) // -include alone would look for a .pch
        arguments.insert(arguments.end(), {"-Xclang", "-include", "-Xclang", header});
    for (const std::string& option : source.options)
        if (isSharedWithClang(option))
            arguments.push_back(option);
    return ClangProgram{source, program.kind == ProgramPlan::Kind::Linked, std::move(arguments)};
}

} // namespace clyde
