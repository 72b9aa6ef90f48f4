#include "base/text.h"
#include "plan/draft.h"
#include "plan/draft_step_fitter.h"

#include <algorithm>

namespace clyde {
namespace {

const KernelInfo* kernelCalled(const std::vector<KernelInfo>& kernels, const std::string& name)
{
    const auto kernel = std::ranges::find(kernels, name, &KernelInfo::name);
    return kernel == kernels.end() ? nullptr : &*kernel;
}

bool haveSameSignature(const KernelInfo& a, const KernelInfo& b)
{
    const auto key = [](const ParameterInfo& p) { return std::tie(p.name, p.type, p.space, p.isPointer); };
    return std::ranges::equal(a.parameters, b.parameters, {}, key, key);
}

bool listsSourcesOf(const TomlItem* sources, const std::string& path, const BuiltProgram& program)
{
    return sources && std::ranges::equal(sources->elements(), program.plan.source.sources,
                                         [&](const TomlItem& listed, const SourceFile& built) {
                                             return resolvePath(folderOf(path), listed.plainText()) == built.path;
                                         });
}

/// The steps, of the experiment and of its variants, that run the sources of this program.
std::vector<TomlPath> stepsOfProgram(const TomlEditor& editor, const std::string& path, const BuiltProgram& program)
{
    std::vector<TomlPath> steps;
    const bool isMain = listsSourcesOf(editor.find({"sources"}), path, program);
    if (isMain)
        steps = drafting::kernelStepsIn(editor, {"steps"});
    if (const TomlItem* variants = editor.find({"variants"}))
        for (const TomlItem& variant : variants->children)
            if (variant.child("sources") ? listsSourcesOf(variant.child("sources"), path, program) : isMain)
                std::ranges::move(drafting::kernelStepsIn(editor, {"variants", variant.key, "steps"}),
                                  std::back_inserter(steps));
    return steps;
}

/// The kernel that `gone` has become: one that is new, or with no earlier kernels to go by, that no step names.
const KernelInfo* successorOf(const std::string& gone, const std::vector<std::string>& named,
                              const BuiltProgram& program, const std::vector<KernelInfo>& before)
{
    const KernelInfo* old = kernelCalled(before, gone);
    if (!old && !before.empty())
        return nullptr;
    std::vector<std::string> candidates;
    std::vector<std::string> alike;
    for (const KernelInfo& kernel : program.kernels) {
        if (old ? kernelCalled(before, kernel.name) != nullptr : std::ranges::count(named, kernel.name) > 0)
            continue;
        candidates.push_back(kernel.name);
        if (old && haveSameSignature(*old, kernel))
            alike.push_back(kernel.name);
    }
    if (alike.size() == 1 || candidates.size() == 1)
        return kernelCalled(program.kernels, alike.size() == 1 ? alike[0] : candidates[0]);
    return old ? kernelCalled(program.kernels, nearestName(gone, candidates).value_or("")) : nullptr;
}

Result<std::string> adopted(const std::string& path, const std::string& text, const BuiltProgram& program,
                            const std::vector<KernelInfo>& before)
{
    TomlEditor editor = CLYDE_TRY(TomlEditor::open(text));
    const std::vector<TomlPath> steps = stepsOfProgram(editor, absolutePath(path), program);
    std::vector<std::string> named;
    std::ranges::transform(steps, std::back_inserter(named),
                           [&](const TomlPath& step) { return editor.plainText(step / "kernel"); });
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const KernelInfo* old = kernelCalled(before, named[i]);
        const KernelInfo* kernel = kernelCalled(program.kernels, named[i]);
        if (!kernel)
            kernel = successorOf(named[i], named, program, before);
        if (!kernel || !drafting::checkDraftable(*kernel, program))
            continue;
        if (kernel->name != named[i])
            CLYDE_TRY(editor.set(steps[i] / "kernel", tomlString(kernel->name)));
        if (!old || !haveSameSignature(*old, *kernel))
            CLYDE_TRY(drafting::StepFitter(editor, steps[i], *kernel, program).followSignature(old));
    }
    return editor.text();
}

} // namespace

std::string adoptSignatures(const std::string& path, const std::string& text, const BuiltProgram& program,
                            const std::vector<KernelInfo>& before)
{
    return adopted(path, text, program, before).value_or(text);
}

Result<> assignKernel(TomlEditor& experiment, const TomlPath& step, const KernelInfo& kernel,
                      const BuiltProgram& program)
{
    CLYDE_TRY(experiment.set(step / "kernel", tomlString(kernel.name)));
    if (!drafting::checkDraftable(kernel, program))
        return experiment.find(step / "global") ? Result<>() : experiment.set(step / "global", "[1]");
    return drafting::StepFitter(experiment, step, kernel, program).takeOver();
}

Result<> assignDefault(TomlEditor& experiment, const TomlPath& step, const KernelInfo& kernel, std::size_t parameter,
                       const BuiltProgram& program)
{
    CLYDE_TRY(drafting::checkDraftable(kernel, program));
    return drafting::StepFitter(experiment, step, kernel, program).resetArgument(parameter);
}

} // namespace clyde
