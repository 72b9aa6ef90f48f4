#include "cli/goal_output.h"

#include "base/shell_words.h"
#include "cli/commands.h"
#include "teaching/grade_sheets.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

JsonValue goalAsJson(const Goal& goal)
{
    JsonValue json{{"title", goal.title},
                   {"kind", std::array{"builds", "clean", "values", "budget"}.at(static_cast<std::size_t>(goal.kind))},
                   {"state", nameOf(goal.state)},
                   {"note", goal.note}};
    if (!goal.evidence)
        return json;
    const auto& [trial, diagnostics, mismatch, item] = *goal.evidence;
    json["set"] = JsonValue::object();
    for (const Define& setting : trial.settings)
        json["set"][setting.name] = setting.value;
    json["seed"] = trial.seed;
    json["diagnostics"] = diagnosticsAsJson(diagnostics);
    if (mismatch)
        json["mismatch"] = {{"buffer", mismatch->buffer}, {"index", mismatch->index}};
    if (item)
        json["item"] = {{"id", item->item}, {"step", std::stoull(item->step)}, {"iteration", item->iteration}};
    return json;
}

std::string commandToLookInto(const Goal& goal, const Request& request)
{
    const auto& [trial, diagnostics, mismatch, item] = *goal.evidence;
    const Request repeated = trial.appliedTo(request);
    if (mismatch)
        return fmt::format("To see where it came from: {} --element {}", commandLineFor("trace", repeated),
                           quoteForShell(fmt::format("{}[{}]", mismatch->buffer, mismatch->index)));
    if (item)
        return fmt::format("To see its accesses: {} --step {}{} --item {} --counts", commandLineFor("trace", repeated),
                           item->step, item->iteration == 0 ? "" : fmt::format(" --iteration {}", item->iteration),
                           fmt::join(item->item, ","));
    return goal.kind == Goal::Kind::Clean ? "To see them all: " + commandLineFor("check", repeated) : "";
}

} // namespace

JsonValue verdictAsJson(const Verdict& verdict)
{
    JsonValue goals = JsonValue::array();
    for (const Goal& goal : verdict.goals)
        goals.push_back(goalAsJson(goal));
    return {{"passed", verdict.status == Status::Ok},
            {"goals_held", verdict.goalsHeld()},
            {"goals", std::move(goals)},
            {"feedback", feedbackOf(verdict)}};
}

Diagnostics findingsOf(const Verdict& verdict)
{
    Diagnostics findings;
    for (const Goal& goal : verdict.goals)
        if (goal.evidence)
            std::ranges::copy(goal.evidence->diagnostics, std::back_inserter(findings));
    return findings;
}

int finishWithVerdict(const Options& options, const Verdict& verdict, const Request& request)
{
    Report report{verdict.status, verdict.problems};
    if (options.json)
        std::ranges::move(findingsOf(verdict), std::back_inserter(report.diagnostics));
    const auto nextStep = [&request](const Goal& goal) { return commandToLookInto(goal, request); };
    return finish(options, report,
                  {verdict.goals.empty() ? "" : feedbackOf(verdict, nextStep), verdictAsJson(verdict)});
}

} // namespace clyde
