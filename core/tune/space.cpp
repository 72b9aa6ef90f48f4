#include "tune/space.h"

#include "base/text.h"
#include "tune/axes.h"
#include "tune/local_sizes.h"

#include <set>

namespace clyde {
namespace {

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

/// The value that the experiment itself has on an axis, as a Choice::label; or "".
std::string labelAsWritten(const Experiment& experiment, const std::vector<PlacedStep>& steps, const Axis& axis)
{
    for (const PlacedStep& step : steps)
        if (axis.kind == Axis::Kind::LocalSize && step.path == axis.steps.front() &&
            axis.dimension < step.spec->local.size())
            return step.spec->local[axis.dimension].expression.text();
    for (const ParamSpec& param : experiment.params)
        if (axis.kind == Axis::Kind::Param && param.name.text == axis.name.text)
            return param.value.expression.text();
    for (const auto& [name, value] : experiment.defines)
        if (const auto* number = std::get_if<Quantity>(&value);
            axis.kind == Axis::Kind::Define && name.text == axis.name.text)
            return number ? number->expression.text() : std::get<std::string>(value);
    return {};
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
        const TomlPath path = owner / (axis.kind == Axis::Kind::Param ? "params" : "defines") / axis.name.text;
        CLYDE_TRY(axis.kind == Axis::Kind::LocalSize ? setLocalSize(editor, axis, choice(index, number))
                                                     : editor.set(path, choice(index, number).toml));
    }
    return editor.text();
}

std::optional<ConfigIndex> Space::findAsWritten(const Experiment& experiment) const
{
    const std::vector<PlacedStep> steps = placeSteps(experiment, variant);
    ConfigIndex index = 0;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        const std::string label = labelAsWritten(experiment, steps, axes[axis]);
        const std::vector<Choice>& choices = axes[axis].choices;
        const auto same = std::ranges::find_if(choices, [&label](const Choice& choice) {
            return choice.label == label || (choice.value && choice.value->text() == label);
        });
        if (label.empty() || same == choices.end())
            return std::nullopt;
        index = grid.withChoice(index, axis, same - choices.begin());
    }
    return index;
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
    for (const Value& list : experiment.tune.values) {
        const Word name = list.name();
        if (isFixedBy(overrides, name.text))
            continue;
        Axis& axis = axes.emplace_back(Axis{kindOfName(experiment, name.text), name});
        std::set<std::string> seen;
        for (const Value& value : list.items()) {
            axis.choices.push_back(CLYDE_TRY(readChoice(value, axis.kind)));
            if (!seen.insert(axis.choices.back().label).second)
                return failAt(value.location, "{} is listed twice for '{}'", axis.choices.back().label, name.text);
        }
    }
    if (axes.empty())
        return fail("--set and -D fix every name in [tune.values], so nothing is left to search");
    return spaceOfAxes(std::move(axes), overrides.variant);
}

} // namespace clyde
