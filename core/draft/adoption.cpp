#include "base/text.h"
#include "draft/draft.h"
#include "draft/step_fitter.h"

#include <algorithm>

namespace clyde {
namespace {

bool haveSameSignature(const KernelInfo& a, const KernelInfo& b)
{
    const auto key = [](const ParameterInfo& p) { return std::tie(p.name, p.type, p.space); };
    return std::ranges::equal(a.parameters, b.parameters, {}, key, key);
}

bool listsSourcesOf(const Value* sources, const std::string& path, const BuiltProgram& program)
{
    return sources && std::ranges::equal(sources->elements(), program.plan.source.sources,
                                         [&](const Value& listed, const SourceFile& built) {
                                             return resolvePath(folderOf(path), listed.plainText()) == built.path;
                                         });
}

/// The steps, of the experiment and of its variants, that run the sources of this program.
std::vector<TomlPath> stepsOfProgram(const ExperimentDocument& document, const std::string& path,
                                     const BuiltProgram& program)
{
    std::vector<TomlPath> steps;
    const bool isMain = listsSourcesOf(document.find({"sources"}), path, program);
    if (isMain)
        steps = document.kernelStepsIn({"steps"});
    if (const Value* variants = document.find({"variants"}))
        for (const Value& variant : variants->children)
            if (variant.find("sources") ? listsSourcesOf(variant.find("sources"), path, program) : isMain)
                std::ranges::move(document.kernelStepsIn({"variants", variant.key, "steps"}),
                                  std::back_inserter(steps));
    return steps;
}

/// The kernel that `gone` has become: one that is new, or with no earlier kernels to go by, that no step names.
const KernelInfo* successorOf(const std::string& gone, const std::vector<std::string>& named,
                              const BuiltProgram& program, const std::vector<KernelInfo>& before)
{
    const KernelInfo* old = findKernel(before, gone);
    if (!old && !before.empty())
        return nullptr;
    std::vector<std::string> candidates;
    std::vector<std::string> alike;
    for (const KernelInfo& kernel : program.kernels) {
        if (old ? findKernel(before, kernel.name) != nullptr : std::ranges::count(named, kernel.name) > 0)
            continue;
        candidates.push_back(kernel.name);
        if (old && haveSameSignature(*old, kernel))
            alike.push_back(kernel.name);
    }
    if (alike.size() == 1 || candidates.size() == 1)
        return findKernel(program.kernels, alike.size() == 1 ? alike[0] : candidates[0]);
    return old ? findKernel(program.kernels, nearestName(gone, candidates).value_or("")) : nullptr;
}

Result<std::string> adopted(const std::string& path, const std::string& text, const BuiltProgram& program,
                            const std::vector<KernelInfo>& before)
{
    ExperimentDocument document = CLYDE_TRY(ExperimentDocument::open(path, text));
    const std::vector<TomlPath> steps = stepsOfProgram(document, absolutePath(path), program);
    std::vector<std::string> named;
    std::ranges::transform(steps, std::back_inserter(named),
                           [&](const TomlPath& step) { return document.plainText(step / "kernel"); });
    for (std::size_t i = 0; i < steps.size(); ++i) {
        document.useVariant(steps[i].front() == TomlKey("variants") ? std::get<std::string>(steps[i][1]) : "");
        const KernelInfo* old = findKernel(before, named[i]);
        const KernelInfo* kernel = findKernel(program.kernels, named[i]);
        if (!kernel)
            kernel = successorOf(named[i], named, program, before);
        if (!kernel || !drafting::checkDraftable(*kernel, program))
            continue;
        if (kernel->name != named[i])
            CLYDE_TRY(document.set(steps[i] / "kernel", tomlString(kernel->name)));
        if (!old || !haveSameSignature(*old, *kernel))
            CLYDE_TRY(drafting::StepFitter(document, steps[i], *kernel, program).followSignature(old));
    }
    return document.text();
}

} // namespace

std::string adoptSignatures(const std::string& path, const std::string& text, const BuiltProgram& program,
                            const std::vector<KernelInfo>& before)
{
    return adopted(path, text, program, before).value_or(text);
}

Result<> assignKernel(ExperimentDocument& experiment, const TomlPath& step, const KernelInfo& kernel,
                      const BuiltProgram& program)
{
    CLYDE_TRY(experiment.set(step / "kernel", tomlString(kernel.name)));
    if (!drafting::checkDraftable(kernel, program))
        return experiment.find(step / "global") ? Result<>() : experiment.set(step / "global", "[1]");
    return drafting::StepFitter(experiment, step, kernel, program).takeOver();
}

Result<> assignDefault(ExperimentDocument& experiment, const TomlPath& step, const KernelInfo& kernel,
                       std::size_t parameter, const BuiltProgram& program)
{
    CLYDE_TRY(drafting::checkDraftable(kernel, program));
    return drafting::StepFitter(experiment, step, kernel, program).resetArgument(parameter);
}

} // namespace clyde
