#include "capture/captured_program.h"

#include "draft/draft.h"
#include "plan/build_options.h"
#include "plan/portable_files.h"
#include "toml/editor.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace clyde {
namespace {

std::string listOfStrings(std::vector<std::string> texts)
{
    std::ranges::transform(texts, texts.begin(), tomlString);
    return tomlList(texts);
}

/// Of two defines of one name, a compiler takes the later.
std::string definesTable(const std::vector<Define>& defines)
{
    std::string table;
    for (const auto& [name, value] : draftDefines(defines))
        table += fmt::format("{} = {}\n", tomlKey(name), value);
    return table.empty() ? "" : "\n[defines]\n" + table;
}

void addSources(CapturedProgram& captured, const recording::Program& program, const std::string& stem)
{
    const ProgramSource& source = program.source;
    PortableHeaders headers = makePortable(source, "include");
    captured.files = std::move(headers.files);
    for (const SourceFile& file : source.sources) {
        captured.sources.push_back(
            captured.sources.empty() ? stem + ".cl" : fmt::format("{}-unit{}.cl", stem, captured.sources.size() + 1));
        captured.files.push_back({captured.sources.back(), file.text});
    }
    if (program.kind == ProgramPlan::Kind::Linked)
        captured.keys += "link = true\n";
    if (!headers.includeFolders.empty())
        captured.keys += fmt::format("include = {}\n", listOfStrings(headers.includeFolders));

    std::vector<std::string> kept;
    std::vector<std::string> dropped;
    std::ranges::partition_copy(source.options, std::back_inserter(kept), std::back_inserter(dropped),
                                isHarmlessOption);
    if (const std::string options = spellBuildOptions(kept, headers.forcedIncludes); !options.empty())
        captured.keys += fmt::format("options = {}\n", tomlString(options));
    if (!dropped.empty())
        captured.notes.push_back(
            fmt::format("left out build options that experiments do not take: {}", fmt::join(dropped, " ")));
    captured.keys += definesTable(source.defines);
}

} // namespace

std::string CapturedProgram::head() const
{
    return "format = 1\n" + (sources.empty() ? "" : fmt::format("sources = {}\n", listOfStrings(sources))) + keys;
}

CapturedProgram captureProgram(const recording::Program& program, const std::string& stem)
{
    CapturedProgram captured;
    if (program.kind == ProgramPlan::Kind::Builtin) {
        captured.keys = fmt::format("builtin = {}\n", listOfStrings(program.builtinKernels));
    } else if (!program.source.sources.empty()) {
        addSources(captured, program, stem);
    } else {
        const bool isSpirv = program.kind == ProgramPlan::Kind::Spirv;
        captured.files.push_back({stem + (isSpirv ? ".spv" : ".program"), program.module});
        captured.keys = fmt::format("{} = {}\n", isSpirv ? "spirv" : "binary", tomlString(captured.files[0].path));
        captured.notes.emplace_back(isSpirv
                                        ? "it has a SPIR-V module in place of source text"
                                        : "it has a binary in place of source text, for this device and driver alone");
    }
    return captured;
}

} // namespace clyde
