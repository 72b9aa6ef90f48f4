#include "teaching/goals.h"

#include "base/units.h"
#include "teaching/budgets.h"
#include "teaching/judge.h"

namespace clyde {
namespace {

/// The experiment's own values of what its cases change.
std::vector<Define> ownSettings(const Experiment& experiment)
{
    std::set<std::string> changed;
    for (const std::vector<Define>& settings : experiment.goals.cases)
        for (const Define& setting : settings)
            changed.insert(setting.name);
    std::vector<Define> own;
    for (const auto& [name, value] : experiment.params)
        if (changed.contains(name.text))
            own.push_back({name.text, value.expression.text()});
    for (const auto& [name, value] : experiment.defines)
        if (const auto* number = std::get_if<Quantity>(&value); changed.contains(name.text))
            own.push_back({name.text, number ? number->expression.text() : std::get<std::string>(value)});
    return own;
}

Goal valuesGoal(const Experiment& experiment, const std::vector<Define>& settings)
{
    return {Goal::Kind::Values, (experiment.checks.empty() ? "Runs to its end" : "Right values") +
                                    (settings.empty() ? "" : " with " + Trial{settings}.describe())};
}

Verdict rejectOwnSource(const Experiment& experiment, const Report& model)
{
    const SourceFile* source = model.source->source.findFile(exerciseSourceOf(experiment).value_or(""));
    Diagnostics errors = model.diagnostics;
    std::erase_if(errors, [](const Diagnostic& found) { return found.severity != Severity::Error; });
    return rejectSubmission(experiment, source ? *source : SourceFile(), std::move(errors));
}

} // namespace

std::size_t Verdict::goalsHeld() const
{
    return std::ranges::count(goals, Goal::State::Holds, &Goal::state);
}

std::string Verdict::summary() const
{
    if (!isJudged())
        return "The goals were not judged";
    if (goalsHeld() == goals.size())
        return fmt::format("All {} goals hold", goals.size());
    return fmt::format("{} of {} goals hold{}", goalsHeld(), goals.size(), goalsHeld() == 1 ? "s" : "");
}

std::string Verdict::reason() const
{
    if (const auto failed = std::ranges::find(goals, Goal::State::Fails, &Goal::state); failed != goals.end())
        return failed->note;
    return problems.empty() ? "" : problems.front().message;
}

std::vector<Goal> listGoals(const Experiment& experiment)
{
    const GoalsSpec& spec = experiment.goals;
    std::vector<Goal> goals{{Goal::Kind::Builds, "Builds"}};
    if (spec.isClean)
        goals.push_back({Goal::Kind::Clean, "Check finds no faults"});
    goals.push_back(valuesGoal(experiment, ownSettings(experiment)));
    for (const std::vector<Define>& settings : spec.cases)
        goals.push_back(valuesGoal(experiment, settings));
    for (const BudgetSpec& budget : spec.budgets)
        goals.push_back({Goal::Kind::Budget, titleOf(budget)});
    return goals;
}

Verdict judgeGoals(Session& session, const Request& request, const std::string& kernel)
{
    const tl::expected<Exercise, Report> exercise = prepareExercise(session, request);
    if (exercise)
        return judgeSubmission(session, *exercise, kernel.empty() ? exercise->source : absolutePath(kernel));

    const Report& model = exercise.error();
    Verdict verdict{.path = kernel.empty() ? "" : absolutePath(kernel), .status = model.status};
    const auto experiment = parseExperiment(model.experimentPath, model.experimentText);
    if (experiment)
        verdict.goals = listGoals(*experiment);
    // With no solution, the program that failed is the very one to be judged.
    const bool isOwnFault = kernel.empty() && experiment && !experiment->goals.solution;
    if (isOwnFault && model.status == Status::BuildFailed)
        return rejectOwnSource(*experiment, model);
    verdict.problems = isOwnFault ? model.diagnostics : problemsOfExercise(model);
    if (!isOwnFault && model.status != Status::Stopped)
        verdict.status = Status::Invalid;
    return verdict;
}

} // namespace clyde
