#include "gui/forms/step_edits.h"

#include "draft/draft.h"
#include "plan/launches.h"

#include <algorithm>

namespace clyde {
namespace {

Result<TomlPath> moveLastStep(ExperimentDocument& document, const TomlPath& list, std::size_t to)
{
    CLYDE_TRY(document.move(list, document.lengthOf(list) - 1, to));
    return list / to;
}

Result<TomlPath> moveStepTo(ExperimentDocument& document, const TomlPath& step, std::size_t to)
{
    CLYDE_TRY(document.move(listOf(step), indexOf(step), to));
    return listOf(step) / to;
}

TomlPath groupOf(const TomlPath& step)
{
    return listOf(listOf(step));
}

bool isTimed(const ExperimentDocument& document, const TomlPath& step)
{
    return document.plainText(step / "timed") != "false" &&
           (!isInGroup(document, step) || isTimed(document, groupOf(step)));
}

} // namespace

std::vector<std::string> kernelNames(const BuiltProgram* program)
{
    std::vector<std::string> names;
    if (program)
        std::ranges::transform(program->kernels, std::back_inserter(names), &KernelInfo::name);
    return names;
}

TomlPath listOf(const TomlPath& step)
{
    return {step.begin(), step.end() - 1};
}

std::size_t indexOf(const TomlPath& step)
{
    return std::get<std::size_t>(step.back());
}

bool isInGroup(const ExperimentDocument& document, const TomlPath& step)
{
    return step.size() > document.steps().size() + 1;
}

Result<TomlPath> addStep(ExperimentDocument& document, const TomlPath& after, const std::string& kernel,
                         const BuiltProgram& program)
{
    const auto info = std::ranges::find(program.kernels, kernel, &KernelInfo::name);
    if (info == program.kernels.end())
        return fail("the program no longer has the kernel '{}'", kernel);
    const TomlPath list = after.empty() ? document.steps() : listOf(after);
    const std::size_t place = after.empty() ? document.lengthOf(list) : indexOf(after) + 1;
    CLYDE_TRY(document.appendTable(list, {{"kernel", tomlString(kernel)}}));
    TomlPath step = CLYDE_TRY(moveLastStep(document, list, place));
    CLYDE_TRY(assignKernel(document, step, *info, program));
    return step;
}

Result<TomlPath> duplicateStep(ExperimentDocument& document, const TomlPath& step)
{
    CLYDE_TRY(document.appendCopy(listOf(step), step));
    return moveLastStep(document, listOf(step), indexOf(step) + 1);
}

Result<TomlPath> removeStep(ExperimentDocument& document, const TomlPath& step)
{
    const std::size_t length = document.lengthOf(listOf(step));
    if (length == 1 && isInGroup(document, step))
        return removeStep(document, groupOf(step));
    CLYDE_TRY(document.remove(step));
    return length == 1 ? TomlPath() : listOf(step) / std::min(indexOf(step), length - 2);
}

Result<TomlPath> moveStepUp(ExperimentDocument& document, const TomlPath& step)
{
    return moveStepTo(document, step, indexOf(step) - 1);
}

Result<TomlPath> moveStepDown(ExperimentDocument& document, const TomlPath& step)
{
    return moveStepTo(document, step, indexOf(step) + 1);
}

Result<TomlPath> groupStep(ExperimentDocument& document, const TomlPath& step)
{
    const TomlPath list = listOf(step);
    std::size_t index = indexOf(step);
    if (index == 0 || !document.find(list / (index - 1) / "steps")) {
        CLYDE_TRY(document.appendTable(list, {{"repeat", "1"}}));
        CLYDE_TRY(moveLastStep(document, list, index++));
    }
    const TomlPath members = list / (index - 1) / "steps";
    CLYDE_TRY(document.appendCopy(members, list / index));
    CLYDE_TRY(document.remove(list / index));
    return members / (document.lengthOf(members) - 1);
}

Result<TomlPath> ungroupStep(ExperimentDocument& document, const TomlPath& step)
{
    const TomlPath group = groupOf(step);
    const bool isAlone = document.lengthOf(listOf(step)) == 1;
    CLYDE_TRY(document.appendCopy(listOf(group), step));
    CLYDE_TRY(document.remove(isAlone ? group : step));
    return moveLastStep(document, listOf(group), indexOf(group) + (indexOf(step) == 0 ? 0 : 1));
}

Result<> copySteps(ExperimentDocument& document, const TomlPath& list, const std::string& variant)
{
    for (const TomlPath& step : document.elementsOf(list))
        CLYDE_TRY(document.appendCopy({"variants", variant, "steps"}, step));
    return {};
}

Result<> addRivalKernel(ExperimentDocument& document, TomlPath step, const KernelInfo& kernel,
                        const BuiltProgram& program)
{
    const TomlPath list = document.steps();
    std::vector<TomlPath> timed = document.kernelStepsIn(list);
    std::erase_if(timed, [&](const TomlPath& one) { return !isTimed(document, one); });
    if (timed.empty())
        return fail("there is no timed step to compare with");
    if (std::ranges::count(timed, step) == 0)
        step = timed.front();
    std::string name = kernel.name;
    for (int number = 2; document.find({"variants", name}); ++number)
        name = fmt::format("{}_{}", kernel.name, number);
    for (const std::string& key : document.keysOf({"variants", document.variant()}))
        if (key != "steps")
            CLYDE_TRY(document.set({"variants", name, key},
                                   document.notationOf(*document.find({"variants", document.variant(), key}))));
    CLYDE_TRY(copySteps(document, list, name));
    TomlPath copy{"variants", name, "steps"};
    copy.insert(copy.end(), step.begin() + std::ssize(list), step.end());
    document.useVariant(name);
    return assignKernel(document, copy, kernel, program);
}

std::uint64_t launchesThrough(const Plan& plan, const TomlPath& step)
{
    std::uint64_t launches = 0;
    const Sequence* sequence = &plan.sequence;
    for (const TomlKey& key : step) {
        const auto* index = std::get_if<std::size_t>(&key);
        if (!index || *index >= sequence->group.size())
            continue;
        for (std::size_t before = 0; before < *index; ++before)
            launches += launchCount(sequence->group[before]);
        sequence = &sequence->group[*index];
    }
    return launches + launchCount(*sequence);
}

} // namespace clyde
