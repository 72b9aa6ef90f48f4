#include "draft/draft.h"

#include "base/text.h"
#include "draft/trials.h"
#include "draft/writer.h"
#include "source/option_kinds.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <utility>

namespace clyde {
namespace {

constexpr std::size_t draftLineWidth = 100;

std::string draftSection(const std::string& comment, const std::string& header, const TomlEntries& entries)
{
    std::string text = "\n" + (comment.empty() ? "" : "# " + comment + "\n") + header + "\n";
    for (const auto& [key, value] : entries)
        text += fmt::format("{} = {}\n", tomlKey(key), value);
    return entries.empty() ? "" : text;
}

std::string pathFromExperiment(const std::string& path, const std::string& experiment)
{
    return std::filesystem::path(path).lexically_proximate(folderOf(absolutePath(experiment))).string();
}

std::string relativeNotation(const std::string& path, const std::string& experiment)
{
    return tomlString(pathFromExperiment(path, experiment));
}

std::string draftProgram(const std::string& path, const ProgramPlan& plan)
{
    std::vector<std::string> sources;
    for (const SourceFile& source : plan.source.sources)
        sources.push_back(relativeNotation(source.path, path));
    std::vector<std::string> folders;
    for (const std::string& folder : plan.source.includeFolders)
        if (std::ranges::none_of(plan.source.sources, [&](const SourceFile& s) { return folderOf(s.path) == folder; }))
            folders.push_back(relativeNotation(folder, path));

    std::string text = "format = 1\n";
    if (plan.kind == ProgramPlan::Kind::Binary || plan.kind == ProgramPlan::Kind::Spirv)
        text += fmt::format("{} = {}\n", plan.kind == ProgramPlan::Kind::Binary ? "binary" : "spirv",
                            relativeNotation(plan.module.path, path));
    else
        text += "sources = " + tomlList(sources) + "\n";
    if (!folders.empty())
        text += "include = " + tomlList(folders) + "\n";
    std::vector<std::string> forced = plan.source.forcedIncludes;
    for (std::string& header : forced)
        header = pathFromExperiment(header, path);
    if (const std::string options = spellBuildOptions(plan.source.options, forced); !options.empty())
        text += "options = " + tomlString(options) + "\n";
    return text;
}

std::vector<std::string> kernelNamesOf(const BuiltProgram& program)
{
    std::vector<std::string> names;
    std::ranges::transform(program.kernels, std::back_inserter(names), &KernelInfo::name);
    return names;
}

/// Drivers list kernels in any order.
std::vector<const KernelInfo*> kernelsInTextOrder(const BuiltProgram& program)
{
    std::vector<const KernelInfo*> kernels;
    for (const KernelInfo& kernel : program.kernels)
        kernels.push_back(&kernel);
    std::ranges::stable_sort(kernels, {}, [&](const KernelInfo* kernel) {
        return std::ranges::find(program.bodies, kernel->name, &KernelBody::kernel);
    });
    return kernels;
}

Result<const KernelInfo*> kernelToDraft(const BuiltProgram& program, const std::string& name)
{
    if (program.kernels.empty())
        return tl::unexpected(Error{"the program has no kernel", {}, "Put 'kernel' before the function to run."});
    std::vector<const KernelInfo*> candidates = kernelsInTextOrder(program);
    std::erase_if(candidates, [&](const KernelInfo* kernel) { return !name.empty() && kernel->name != name; });
    if (candidates.empty())
        return fail("there is no kernel '{}'; the program has {}", name, fmt::join(kernelNamesOf(program), ", "));
    for (const KernelInfo* kernel : candidates)
        if (drafting::checkDraftable(*kernel, program))
            return kernel;
    return tl::unexpected(drafting::checkDraftable(*candidates[0], program).error());
}

std::string draftStep(const KernelInfo& kernel, const BuiltProgram& program, TomlEntries step, const TomlEntries& args)
{
    std::string comment = "Sizes are x first. ";
    comment += program.kernels.size() == 1 ? "Add more [[steps]] to run kernels one after another."
                                           : "Other kernels in this program:";
    for (const KernelInfo* other : kernelsInTextOrder(program)) {
        const bool isLineFull = comment.size() - (comment.rfind('\n') + 1) + other->name.size() > draftLineWidth;
        if (other != &kernel)
            comment += fmt::format("{}{} {}", comment.ends_with(':') ? "" : ",", isLineFull ? "\n#" : "", other->name);
    }
    step.emplace(step.begin(), "kernel", tomlString(kernel.name));
    const bool fitsLine = tomlTable(args).size() < draftLineWidth;
    if (fitsLine && !args.empty())
        step.emplace_back("args", tomlTable(args));
    return draftSection(comment, "[[steps]]", step) + (fitsLine ? "" : draftSection("", "[steps.args]", args));
}

std::string draftText(const std::string& path, const BuiltProgram& program, const KernelInfo& chosen,
                      const drafting::KernelDraft& draft)
{
    drafting::DraftWriter writer(chosen, program, draft);
    TomlEntries arguments;
    for (std::size_t i = 0; i < chosen.parameters.size(); ++i)
        arguments.emplace_back(chosen.parameters[i].name, writer.argument(i));
    const TomlEntries launch = writer.launch();

    std::string text = draftProgram(path, program.plan);
    text += draftSection("Wherever a number stands, an expression over these may too.", "[params]", writer.params());
    text += draftSection("", "[sliders]", writer.sliders());
    text += draftSection("", "[defines]", draftDefines(program.plan.source.defines));
    std::string comment = "Contents are zeros unless given by fill, values, random, formula or file.";
    for (const drafting::DraftWriter::Memory& memory : writer.memory())
        text += draftSection(std::exchange(comment, ""), fmt::format("[{}.{}]", memory.table, tomlKey(memory.name)),
                             memory.entries);
    return text + draftStep(chosen, program, launch, arguments);
}

} // namespace

TomlEntries draftDefines(const std::vector<Define>& defines)
{
    TomlEntries entries;
    for (const Define& define : defines) {
        const std::optional<Number> number = Number::parse(define.value);
        const bool isPlain = number && number->isInteger() && number->toString() == define.value;
        std::erase_if(entries, [&](const auto& entry) { return entry.first == define.name; });
        entries.emplace_back(define.name, isPlain ? tomlNumber(*number) : tomlString(define.value));
    }
    return entries;
}

Result<Draft> draftExperiment(const std::string& path, const BuiltProgram& program, const std::string& kernel,
                              const DraftTrial& trial)
{
    const KernelInfo& chosen = *CLYDE_TRY(kernelToDraft(program, kernel));
    const auto textOf = [&](const drafting::KernelDraft& draft) { return draftText(path, program, chosen, draft); };
    drafting::TriedDraft tried =
        trial ? drafting::tryDrafts(chosen, program, [&](const auto& draft) { return trial(textOf(draft)); })
              : drafting::TriedDraft{drafting::untriedDraft(chosen, program)};
    std::string text = textOf(tried.draft);
    for (const Diagnostic& assumption : tried.assumptions)
        text += fmt::format("\n# Assumed: {}.\n", assumption.message);
    return Draft{std::move(text), std::move(tried.assumptions), std::move(tried.doubts)};
}

} // namespace clyde
