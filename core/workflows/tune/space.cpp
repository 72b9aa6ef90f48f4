#include "workflows/tune/space.h"

#include "base/checked.h"
#include "base/text.h"
#include "plan/launches.h"

#include <bit>
#include <set>

namespace clyde {
namespace {

template <typename Specs>
bool hasSpecNamed(const Specs& specs, const std::string& name)
{
    return std::ranges::any_of(specs, [&name](const auto& spec) { return spec.name.text == name; });
}

bool isFixedBy(const Overrides& overrides, const std::string& name)
{
    return std::ranges::count(overrides.settings, name, &Define::name) > 0 ||
           std::ranges::count(overrides.defines, name, &Define::name) > 0;
}

Axis::Kind kindOfName(const Experiment& experiment, const std::string& name)
{
    return hasSpecNamed(experiment.params, name) ? Axis::Kind::Param : Axis::Kind::Define;
}

Choice choiceOfNumber(const Number& number)
{
    return {number.toString(), tomlNumber(number), number};
}

Result<Choice> readChoice(const Value& value, Axis::Kind kind)
{
    if (value.kind == Value::Kind::Number)
        return choiceOfNumber(value.number);
    if (value.kind == Value::Kind::Boolean) {
        const std::string truth = value.number == Number(0) ? "false" : "true";
        return Choice{truth, truth, value.number};
    }
    if (value.kind == Value::Kind::Text && kind == Axis::Kind::Define)
        return Choice{value.text, tomlString(value.text), Number::parse(trimmed(value.text))};
    const Expression expression =
        CLYDE_TRY(toQuantity(value.kind == Value::Kind::Text ? value : *value.find("expr"))).expression;
    const std::string quoted = tomlString(expression.text());
    return Choice{expression.text(), kind == Axis::Kind::Param ? quoted : tomlTable({{"expr", quoted}}), expression};
}

Result<Space> spaceOfAxes(std::vector<Axis> axes, const std::string& variant)
{
    std::vector<std::uint64_t> extents(axes.size());
    std::ranges::transform(axes, extents.begin(), [](const Axis& axis) { return axis.choices.size(); });
    if (checkedProduct(extents).value_or(UINT64_MAX) > INT64_MAX)
        return failAt(axes.back().name.location, "these values make more than the limit of 2^63 configurations");
    return Space{std::move(axes), Grid(std::move(extents)), variant};
}

void addPlacedSteps(std::vector<PlacedStep>& placed, const std::vector<StepSpec>& steps, const PlacedStep& owner)
{
    for (std::size_t index = 0; index < steps.size(); ++index) {
        PlacedStep step{&steps[index], owner.path / "steps" / index, owner.repeats};
        if (step.spec->repeat)
            step.repeats.push_back(step.spec->repeat->expression);
        if (step.spec->steps.empty())
            placed.push_back(std::move(step));
        else
            addPlacedSteps(placed, step.spec->steps, step);
    }
}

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

/// The param or define that alone gives a local size, or "".
std::string nameOfLocalSize(const Experiment& experiment, const StepSpec& step, std::size_t dimension)
{
    const std::string text = dimension < step.local.size() ? step.local[dimension].expression.text() : "";
    return hasSpecNamed(experiment.params, text) || hasSpecNamed(experiment.defines, text) ? text : "";
}

std::string prefixOfStep(const Plan& plan, std::size_t step)
{
    const std::string& kernel = plan.steps[step].kernel;
    if (std::ranges::count(plan.steps, true, &KernelStep::timed) == 1)
        return "";
    return std::ranges::count(plan.steps, kernel, &KernelStep::kernel) == 1 ? kernel + '.'
                                                                            : fmt::format("step{}.", step + 1);
}

} // namespace

std::string Space::describe(ConfigIndex index) const
{
    std::string text;
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        text += fmt::format("{}{}={}", axis == 0 ? "" : " ", axes[axis].name.text, choice(index, axis).label);
    return text;
}

Result<std::string> Space::apply(ConfigIndex index, std::string text) const
{
    TomlEditor editor = CLYDE_TRY(TomlEditor::open(std::move(text)));
    const TomlPath owner = variant.empty() ? TomlPath() : TomlPath{"variants", variant};
    for (std::size_t number = 0; number < axes.size(); ++number) {
        const Axis& axis = axes[number];
        TomlPath path = owner / (axis.kind == Axis::Kind::Param ? "params" : "defines") / axis.name.text;
        if (axis.kind == Axis::Kind::LocalSize) {
            if (!editor.find(axis.step / "kernel"))
                return fail("the experiment no longer has the step of {}", axis.name.text);
            path = axis.step / "local" / axis.dimension;
            if (!editor.find(path))
                CLYDE_TRY(editor.set(axis.step / "local", tomlList(std::vector<std::string>(axis.dimensions, "1"))));
        }
        CLYDE_TRY(editor.set(path, choice(index, number).toml));
    }
    return editor.text();
}

std::vector<PlacedStep> placeSteps(const Experiment& experiment, const std::string& variant)
{
    const bool hasOwnSteps = std::ranges::any_of(
        experiment.variants, [&variant](const VariantSpec& spec) { return spec.name.text == variant && spec.steps; });
    std::vector<PlacedStep> placed;
    addPlacedSteps(placed, experiment.steps, {nullptr, hasOwnSteps ? TomlPath{"variants", variant} : TomlPath()});
    return placed;
}

Result<Space> spaceOfValues(const Experiment& experiment, const Overrides& overrides)
{
    std::vector<Axis> axes;
    for (const auto& [name, list] : experiment.tune.values) {
        if (isFixedBy(overrides, name.text))
            continue;
        Axis& axis = axes.emplace_back(Axis{kindOfName(experiment, name.text), name});
        std::set<std::string> seen;
        for (const Value& value : list.items) {
            axis.choices.push_back(CLYDE_TRY(readChoice(value, axis.kind)));
            if (!seen.insert(axis.choices.back().label).second)
                return failAt(value.location, "{} is listed twice for '{}'", axis.choices.back().label, name.text);
        }
    }
    if (axes.empty())
        return fail("--set and -D fix every name in [tune.values], so nothing is left to search");
    return spaceOfAxes(std::move(axes), overrides.variant);
}

Result<Space> spaceOfLocalSizes(const Experiment& experiment, const Overrides& overrides, const Report& prepared)
{
    constexpr std::uint64_t largestGroup = 4096;
    const Plan& plan = *prepared.plan;
    const std::vector<PlacedStep> steps = placeSteps(experiment, overrides.variant);
    std::vector<Axis> axes;
    for (std::size_t step = 0; step < steps.size(); ++step) {
        const StepSpec& spec = *steps[step].spec;
        const KernelInfo& kernel = *std::ranges::find(prepared.program->kernels, spec.kernel.text, &KernelInfo::name);
        const Result<Launch> launch = evaluateLaunch(plan, step, 0);
        const std::uint64_t limit = std::min(prepared.device->maxWorkGroupSize, largestGroup);
        for (std::size_t along = 0; plan.steps[step].timed && launch && along < launch->global.size(); ++along) {
            const std::string name = nameOfLocalSize(experiment, spec, along);
            const std::vector<Choice> choices = localSizeChoices(launch->global[along], limit, !name.empty());
            if (name.empty() && kernel.requiredLocalSize.empty())
                axes.push_back({Axis::Kind::LocalSize,
                                {fmt::format("{}local_{}", prefixOfStep(plan, step), "xyz"[along]), spec.location},
                                choices,
                                steps[step].path,
                                along,
                                launch->global.size()});
            else if (!name.empty() && !hasSpecNamed(axes, name) && !isFixedBy(overrides, name))
                axes.push_back({kindOfName(experiment, name), {name, spec.local[along].location}, choices});
        }
    }
    if (axes.empty())
        return tl::unexpected(Error{"no timed step has a local size that is free to vary",
                                    {experiment.path},
                                    "A kernel with reqd_work_group_size runs at that size alone. Put a define in the "
                                    "attribute, and list its candidates under [tune.values]."});
    return spaceOfAxes(std::move(axes), overrides.variant);
}

} // namespace clyde
