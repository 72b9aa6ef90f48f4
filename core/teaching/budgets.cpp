#include "teaching/budgets.h"

#include "base/units.h"
#include "experiment/suggestion.h"
#include "plan/launches.h"
#include "plan/scope.h"
#include "trace/traffic.h"
#include "workflows/replay.h"

namespace clyde {
namespace {

using Measure = BudgetSpec::Measure;

constexpr std::uint64_t mostTracedGroups = 1000;

struct MeasureWords {
    std::string_view noun;
    std::string_view verb;
};

MeasureWords wordsFor(Measure measure)
{
    constexpr std::array<MeasureWords, 8> words{{{"global read", "makes"},
                                                 {"global write", "makes"},
                                                 {"global atomic", "makes"},
                                                 {"local read", "makes"},
                                                 {"local write", "makes"},
                                                 {"barrier", "passes"},
                                                 {"memory sector", "moves"},
                                                 {"bank conflict", "has"}}};
    return words.at(static_cast<std::size_t>(measure));
}

bool covers(const BudgetSpec& budget, const KernelStep& step)
{
    return budget.kernel.text.empty() ? step.timed : budget.kernel.text == step.kernel;
}

bool isCoveredByAny(const std::vector<BudgetSpec>& budgets, const KernelStep& step)
{
    return std::ranges::any_of(budgets, [&step](const BudgetSpec& budget) { return covers(budget, step); });
}

bool isCountedAs(Measure measure, const MemoryAccess& access, const GroupTrace& trace)
{
    const bool isLocal = access.region != noIndex && trace.regions[access.region].space == AddressSpace::Local;
    if (measure == Measure::GlobalAtomics)
        return !isLocal && access.kind == MemoryAccess::Kind::Atomic;
    return isLocal == (measure == Measure::LocalReads || measure == Measure::LocalWrites) &&
           (measure == Measure::GlobalReads || measure == Measure::LocalReads ? access.reads() : access.writes());
}

/// What one spender did on each line, by file and line.
using LineCounts = std::map<std::pair<std::string, int>, std::uint64_t>;

/// For each work-item, or for the group alone.
std::vector<LineCounts> countByLine(const BudgetSpec& budget, const GroupTrace& trace)
{
    const bool isShared = budget.isPerGroup || budget.measure == Measure::Barriers;
    std::vector<LineCounts> counts(isShared ? 1 : trace.items.size());
    const auto add = [&](std::uint32_t item, const SourceLocation& line, std::uint64_t count) {
        counts[isShared ? 0 : item][{line.file, line.line}] += count;
    };
    if (budget.measure == Measure::GlobalSectors || budget.measure == Measure::BankConflicts) {
        for (const LineProfile& line : profileLines(trace))
            add(0, line.location,
                budget.measure == Measure::GlobalSectors ? line.global.transactions : line.local.excess());
    } else if (budget.measure == Measure::Barriers) {
        const std::vector<Stop>& stops = trace.items.front().stops;
        for (std::uint32_t stop = 0; stop < stops.size(); ++stop) {
            const std::size_t passed =
                stop + 1 < stops.size() ? stops[stop + 1].interval : trace.intervalStarts.size() - 1;
            add(0, trace.locationAt({0, stop}), passed - stops[stop].interval);
        }
    } else {
        for (const MemoryAccess& access : trace.accesses)
            if (isCountedAs(budget.measure, access, trace))
                add(access.item, trace.locationOf(access), 1);
    }
    return counts;
}

void keepGreatest(Spender& greatest, const BudgetSpec& budget, const GroupTrace& trace)
{
    const std::vector<LineCounts> counts = countByLine(budget, trace);
    for (std::uint32_t item = 0; item < counts.size(); ++item) {
        Spender spender{.launch = trace.launch, .item = trace.globalIdOf(item)};
        for (const auto& [line, count] : counts[item]) {
            spender.count += count;
            if (count > spender.countOnLine) {
                spender.countOnLine = count;
                spender.line = {line.first, line.second};
            }
        }
        if (spender.count > greatest.count)
            greatest = std::move(spender);
    }
}

Id3 firstItemOf(const TracedLaunch& launch, std::uint64_t group)
{
    Id3 item = idAt(launch.groupCounts(), group);
    for (std::size_t axis = 0; axis < item.size(); ++axis)
        item[axis] = item[axis] * launch.local[axis] + launch.offset[axis];
    return item;
}

Outcome<GroupTrace> recordGroup(Session& session, const Report& simulated, const MemoryState& before,
                                const TraceObservation& wanted, Timeout timeout)
{
    ExecuteRequest request = requestFromState(*simulated.plan, before, wanted.launch.number, wanted.launch.number + 1);
    request.observation = wanted;
    GroupTrace trace;
    const auto keep = [&trace](const RunnerMessage& notice) {
        if (const auto* recorded = std::get_if<GroupTrace>(&notice))
            trace = *recorded;
    };
    CLYDE_TRY(session.execute(*simulated.device, std::move(request), timeout, keep).answer);
    if (trace.isCut())
        return tl::unexpected(Refusal{
            Status::TimedOut,
            {fmt::format("a work-group of kernel '{}' does more than the tracer can count", wanted.launch.kernel)}});
    return trace;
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
    std::uint64_t groups = 0;
    for (std::uint64_t number = 0; !budgets.empty() && number < launchCount(plan.sequence); ++number) {
        const TracedLaunch launch = CLYDE_TRY(tracedLaunch(plan, number));
        groups += isCoveredByAny(budgets, plan.steps[launch.step]) ? volumeOf(launch.groupCounts()) : 1;
        if (groups > mostTracedGroups)
            return failAt(budgets.front().most.location,
                          "budgets trace every work-group, and a run may have at most {}: choose smaller sizes",
                          formatCount(mostTracedGroups));
    }
    return limits;
}

Outcome<std::vector<Spender>> findSpenders(Session& session, const Report& simulated,
                                           const std::vector<BudgetSpec>& budgets, Timeout timeout)
{
    const Plan& plan = *simulated.plan;
    std::vector<Spender> spenders(budgets.size());
    Replay replay(session, *simulated.device, simulated.plan);
    for (std::uint64_t number = 0; number < launchCount(plan.sequence); ++number) {
        const TracedLaunch launch = CLYDE_TRY(tracedLaunch(plan, number).map_error([](Error error) {
            return Refusal{Status::Invalid, std::move(error)};
        }));
        const KernelStep& step = plan.steps[launch.step];
        if (!isCoveredByAny(budgets, step))
            continue;
        const MemoryState before = CLYDE_TRY(replay.stateAfter(number, timeout));
        for (std::uint64_t group = 0; group < volumeOf(launch.groupCounts()); ++group) {
            const TraceObservation wanted{launch, firstItemOf(launch, group)};
            const GroupTrace trace = CLYDE_TRY(recordGroup(session, simulated, before, wanted, timeout));
            for (std::size_t index = 0; index < budgets.size(); ++index)
                if (covers(budgets[index], step))
                    keepGreatest(spenders[index], budgets[index], trace);
        }
    }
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
    if (budget.measure == Measure::GlobalSectors || budget.measure == Measure::BankConflicts)
        help += ' ' + describeMemoryModel();
    return toDiagnostic(
        {fmt::format("{} {} {}; the budget is {}", who, verb, formatCount(spender.count, noun), formatCount(limit)),
         spender.line, help},
        Origin::Run);
}

} // namespace clyde
