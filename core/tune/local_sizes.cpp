#include "tune/local_sizes.h"

#include "base/checked.h"
#include "plan/launch_rules.h"
#include "plan/launches.h"
#include "plan/scope.h"
#include "tune/axes.h"
#include "tune/candidates.h"
#include "tune/padding.h"

#include <fmt/ranges.h>

#include <bit>
#include <map>

namespace clyde {
namespace {

/// Powers of two, and a spread of other divisors where `global` has no large power of two among its own.
std::vector<Choice> localSizeChoices(std::uint64_t global, std::uint64_t limit, bool globalMayFollow)
{
    constexpr std::uint64_t largeEnough = 256;
    constexpr double leastSpacing = 1.2;
    const bool needsOthers = (global & -global) < std::min(limit, largeEnough);
    std::vector<Choice> choices;
    for (std::uint64_t size = 1, previous = 1; size <= limit; ++size) {
        const bool divides = global % size == 0;
        if (std::has_single_bit(size) ? divides || globalMayFollow
                                      : divides && needsOthers && double(size) >= leastSpacing * double(previous))
            choices.push_back(choiceOfNumber(previous = size));
    }
    return choices;
}

/// The literal multiple of a round_up(), which can be changed to suit a local size.
std::optional<Int128> editableMultipleOf(const std::optional<Padding>& padding)
{
    const std::optional<Number> multiple =
        padding && !padding->padded.empty() ? Number::parse(padding->multiple) : std::nullopt;
    return multiple ? multiple->toWhole() : std::nullopt;
}

bool isPadded(const Experiment& experiment, const Quantity& size)
{
    return paddingOf(size.expression.text()) || std::ranges::any_of(experiment.params, [&size](const ParamSpec& param) {
               return size.expression.uses(param.name.text) && paddingOf(param.value.expression.text());
           });
}

/// What a local size must divide. A launch that suits every size of problem has to go on doing so, and its padding
/// cannot follow the local size where it is not a literal's, or where a buffer is padded too.
std::uint64_t spanToDivide(const Experiment& experiment, const StepSpec& step, const Launch& launch,
                           std::size_t dimension, const Scope& scope)
{
    const std::uint64_t global = launch.global[dimension];
    const std::optional<Padding> padding = paddingOf(step.global[dimension].expression.text());
    const bool padsBuffers = std::ranges::any_of(experiment.buffers, [&](const BufferSpec& buffer) {
        return std::ranges::any_of(buffer.shape, [&](const Quantity& size) { return isPadded(experiment, size); });
    });
    if (!padding || (editableMultipleOf(padding) && !padsBuffers))
        return global;
    const std::uint64_t multiple =
        evaluateCount(*Expression::parse(padding->multiple), scope, "a size", 1).value_or(global);
    return launch.local.empty() || multiple % launch.local[dimension] == 0 ? multiple : global;
}

/// The param or define that alone gives a local size, or "".
std::string nameOfLocalSize(const Experiment& experiment, const StepSpec& step, std::size_t dimension)
{
    const std::string text = dimension < step.local.size() ? step.local[dimension].expression.text() : "";
    return hasSpecNamed(experiment.params, text) || hasSpecNamed(experiment.defines, text) ? text : "";
}

/// Steps whose local sizes vary together.
struct StepGroup {
    std::size_t step = 0; ///< the first
    std::string likeness; ///< equal for steps that could share their sizes
    double workItems = 0;
    std::vector<Axis> axes;
};

StepGroup groupOfStep(const Experiment& experiment, const Report& prepared, const PlacedStep& placed, std::size_t step,
                      const Launch& launch)
{
    constexpr std::uint64_t largestGroup = 4096;
    const StepSpec& spec = *placed.spec;
    const KernelInfo& kernel = *std::ranges::find(prepared.program->kernels, spec.kernel.text, &KernelInfo::name);
    // A required size that is tuned moves the kernel's own limit.
    const std::uint64_t limit =
        std::min(kernel.requiredLocalSize.empty()
                     ? std::max(prepared.device->maxWorkGroupSize, groupLimit(kernel, *prepared.device))
                     : groupLimit({}, *prepared.device),
                 largestGroup);
    StepGroup group{step, fmt::format("{} {} {}", kernel.name, launch.global, launch.local),
                    double(checkedProduct(launch.global).value_or(0))};
    for (std::size_t along = 0; along < launch.global.size(); ++along) {
        const std::string name = nameOfLocalSize(experiment, spec, along);
        const std::uint64_t span =
            name.empty() ? spanToDivide(experiment, spec, launch, along, prepared.plan->scope) : launch.global[along];
        std::vector<Choice> choices = localSizeChoices(span, limit, !name.empty());
        group.likeness += fmt::format(" {}:{}", name, span);
        if (!name.empty())
            group.axes.push_back(
                {kindOfName(experiment, name), {name, spec.local[along].location}, std::move(choices)});
        else if (kernel.requiredLocalSize.empty())
            group.axes.push_back({Axis::Kind::LocalSize,
                                  {fmt::format("local_{}", "xyz"[along]), spec.location},
                                  std::move(choices),
                                  {placed.path},
                                  along,
                                  launch.global.size()});
    }
    return group;
}

std::vector<StepGroup> joinAlike(const std::vector<StepGroup>& groups)
{
    std::vector<StepGroup> joined;
    std::map<std::string, std::size_t> places;
    for (const StepGroup& group : groups) {
        const auto [place, isNew] = places.try_emplace(group.likeness, joined.size());
        if (isNew) {
            joined.push_back(group);
            continue;
        }
        StepGroup& first = joined[place->second];
        first.workItems += group.workItems;
        for (std::size_t axis = 0; axis < first.axes.size(); ++axis)
            std::ranges::copy(group.axes[axis].steps, std::back_inserter(first.axes[axis].steps));
    }
    std::ranges::stable_sort(joined, std::greater(), &StepGroup::workItems);
    return joined;
}

std::string prefixOfGroup(const Plan& plan, const StepGroup& group, std::size_t groupCount)
{
    const std::string& kernel = plan.steps[group.step].kernel;
    if (groupCount == 1)
        return "";
    return std::ranges::count(plan.steps, kernel, &KernelStep::kernel) == 1 ? kernel + '.'
                                                                            : fmt::format("step{}.", group.step + 1);
}

/// The axes of as many groups, from the first, as make a space that can be listed; and whether that is all of them.
std::pair<std::vector<Axis>, bool> axesOfGroups(const std::vector<StepGroup>& groups, const Plan& plan,
                                                const Overrides& overrides)
{
    std::vector<Axis> axes;
    double size = 1;
    for (const StepGroup& group : groups) {
        const std::size_t before = axes.size();
        for (Axis axis : group.axes) {
            if (axis.kind == Axis::Kind::LocalSize)
                axis.name.text.insert(0, prefixOfGroup(plan, group, groups.size()));
            else if (hasSpecNamed(axes, axis.name.text) || isFixedBy(overrides, axis.name.text))
                continue;
            size *= double(axis.choices.size());
            axes.push_back(std::move(axis));
        }
        if (size > Candidates::mostListed && before > 0) {
            axes.resize(before);
            return {std::move(axes), false};
        }
    }
    return {std::move(axes), true};
}

/// The item of one dimension, in a list or alone.
const Value* sizeItemOf(const Value& step, const char* key, std::size_t dimension)
{
    const Value* sizes = step.find(key);
    return sizes && sizes->isList() ? sizes->find(dimension) : sizes;
}

/// Writes `local` after `global` in the steps that lack it. The editor would read the whole text again for each.
Result<> addLocalSizes(TomlEditor& editor, const Axis& axis)
{
    const std::string& text = editor.text();
    const std::string entry = "local = " + tomlList(std::vector<std::string>(axis.dimensions, "1"));
    std::string edited;
    std::size_t copied = 0;
    for (const TomlPath& path : axis.steps) {
        const Value* step = editor.find(path);
        const Value* global = step ? step->find("global") : nullptr;
        if (!global)
            return fail("the experiment no longer has the step of {}", axis.name.text);
        if (step->find("local"))
            continue;
        const std::size_t at =
            step->isInline() ? global->end : std::min(text.find_first_of("\r\n", global->end), text.size());
        const std::size_t lineStart = text.rfind('\n', global->keyBegin) + 1;
        const std::string lineEnd = lineStart >= 2 && text[lineStart - 2] == '\r' ? "\r\n" : "\n";
        edited.append(text, copied, at - copied)
            .append(step->isInline() ? ", " : lineEnd + text.substr(lineStart, global->keyBegin - lineStart))
            .append(entry);
        copied = at;
    }
    if (copied > 0)
        editor = CLYDE_TRY(TomlEditor::open(edited.append(text, copied)));
    return {};
}

} // namespace

Result<Space> spaceOfLocalSizes(const Experiment& experiment, const Overrides& overrides, const Report& prepared)
{
    const Plan& plan = *prepared.plan;
    const std::vector<PlacedStep> steps = placeSteps(experiment, overrides.variant);
    std::vector<StepGroup> groups;
    for (std::size_t step = 0; step < steps.size(); ++step)
        if (const Result<Launch> launch = evaluateFirstLaunch(plan, step); launch && plan.steps[step].timed)
            groups.push_back(groupOfStep(experiment, prepared, steps[step], step, *launch));
    auto [axes, hasAll] = axesOfGroups(groups, plan, overrides);
    if (!hasAll)
        axes = axesOfGroups(joinAlike(groups), plan, overrides).first;
    if (axes.empty())
        return tl::unexpected(Error{"no timed step has a local size that is free to vary",
                                    {experiment.path},
                                    "A kernel with reqd_work_group_size runs at that size alone. Put a define in the "
                                    "attribute, and list its candidates under [tune.values]."});
    return spaceOfAxes(std::move(axes), overrides.variant);
}

Result<> setLocalSize(TomlEditor& editor, const Axis& axis, const Choice& size)
{
    CLYDE_TRY(addLocalSizes(editor, axis));
    std::vector<std::pair<const Value*, std::string>> values;
    for (const TomlPath& path : axis.steps) {
        const Value* local = sizeItemOf(*editor.find(path), "local", axis.dimension);
        const Value* global = sizeItemOf(*editor.find(path), "global", axis.dimension);
        if (!local || !global)
            return fail("the step of {} no longer has that dimension", axis.name.text);
        values.emplace_back(local, size.toml);
        const std::optional<Padding> padding = paddingOf(global->plainText());
        if (editableMultipleOf(padding).value_or(0) % std::stoull(size.label) != 0)
            values.emplace_back(global, tomlString(fmt::format("round_up({}, {})", padding->padded, size.label)));
    }
    return editor.replace(values);
}

} // namespace clyde
