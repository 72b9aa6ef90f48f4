#include "teaching/budgets.h"

#include "base/units.h"
#include "experiment/suggestion.h"
#include "plan/launches.h"
#include "plan/scope.h"
#include "trace/traffic.h"

namespace clyde {
namespace {

using Measure = BudgetSpec::Measure;

struct MeasureWords {
    std::string_view noun;
    std::string_view verb;
};

MeasureWords wordsFor(Measure measure)
{
    constexpr std::array<MeasureWords, 9> words{{{"global read", "makes"},
                                                 {"global write", "makes"},
                                                 {"global atomic", "makes"},
                                                 {"local read", "makes"},
                                                 {"local write", "makes"},
                                                 {"barrier", "passes"},
                                                 {"memory sector", "moves"},
                                                 {"bank conflict", "has"},
                                                 {"warp split", "has"}}};
    return words.at(static_cast<std::size_t>(measure));
}

bool covers(const BudgetSpec& budget, const KernelStep& step)
{
    return budget.kernel.text.empty() ? step.timed : budget.kernel.text == step.kernel;
}

} // namespace

std::string titleOf(const BudgetSpec& budget)
{
    const std::string& most = budget.most.expression.text();
    const std::string_view noun = wordsFor(budget.measure).noun;
    const std::string amount =
        most == "0" ? fmt::format("No {}s", noun) : fmt::format("At most {} {}{}", most, noun, most == "1" ? "" : "s");
    return fmt::format("{} for {} {}{}", amount, most == "0" ? "any" : "each",
                       budget.isPerGroup ? "work-group" : "work-item",
                       budget.kernel.text.empty() ? "" : " of " + budget.kernel.text);
}

Result<std::vector<std::uint64_t>> evaluateBudgets(const std::vector<BudgetSpec>& budgets, const Plan& plan)
{
    std::vector<std::uint64_t> limits;
    for (const BudgetSpec& budget : budgets) {
        if (std::ranges::any_of(plan.steps, [&budget](const KernelStep& step) { return covers(budget, step); }))
            limits.push_back(CLYDE_TRY(evaluateCount(budget.most, plan.scope, "a budget", 0)));
        else if (budget.kernel.text.empty())
            return failAt(budget.most.location, "this budget covers nothing, since no step is timed");
        else
            return unknownName("launched kernel", budget.kernel.text, namesOf(plan.steps, &KernelStep::kernel),
                               budget.kernel.location);
    }
    return limits;
}

Outcome<std::vector<Spender>> findSpenders(Session& session, const Report& simulated,
                                           const std::vector<BudgetSpec>& budgets, Timeout timeout)
{
    const Plan& plan = *simulated.plan;
    SpendingObservation wanted;
    for (const BudgetSpec& budget : budgets) {
        wanted.budgets.push_back({budget.measure, budget.isPerGroup});
        for (const KernelStep& step : plan.steps)
            wanted.budgets.back().coversStep.push_back(covers(budget, step));
    }
    std::vector<Spender> spenders;
    const auto keep = [&spenders](const RunnerMessage& notice) {
        if (const auto* found = std::get_if<FoundSpenders>(&notice))
            spenders = found->spenders;
    };
    const ExecuteRequest request{.plan = plan,
                                 .wantedData = std::vector<bool>(plan.buffers.size()),
                                 .endLaunch = launchCount(plan.sequence),
                                 .observation = wanted,
                                 .timesOnly = true};
    if (!budgets.empty())
        CLYDE_TRY(session.execute(*simulated.device, request, timeout, keep).answer);
    return spenders;
}

Diagnostic describeOverspending(const BudgetSpec& budget, const Spender& spender, std::uint64_t limit)
{
    const auto [noun, verb] = wordsFor(budget.measure);
    const TracedLaunch& launch = spender.launch;
    const std::string who = budget.isPerGroup ? "work-group " + launch.describe(launch.groupOf(spender.item))
                                              : "work-item " + launch.describe(spender.item);
    std::string help = fmt::format("This line accounts for {} of them.",
                                   spender.countOnLine == spender.count ? "all" : formatCount(spender.countOnLine));
    if (budget.measure == Measure::DivergentBranches)
        help += fmt::format(" A warp is {} work-items in lock step. It splits where they disagree on a condition.",
                            warpSize);
    else if (budget.countsWarps())
        help += ' ' + describeMemoryModel();
    return toDiagnostic(
        {fmt::format("{} {} {}; the budget is {}", who, verb, formatCount(spender.count, noun), formatCount(limit)),
         spender.line, help},
        Origin::Run);
}

} // namespace clyde
