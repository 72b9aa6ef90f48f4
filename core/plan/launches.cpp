#include "plan/launches.h"

#include "plan/scope.h"

#include <algorithm>
#include <numeric>

namespace clyde {
namespace {

/// For each name, the name whose memory it takes.
using Renaming = std::vector<std::size_t>;

Renaming unchangedNames(std::size_t count)
{
    Renaming names(count);
    std::iota(names.begin(), names.end(), 0);
    return names;
}

void rename(Renaming& names, Renaming by)
{
    for (std::size_t& name : by)
        name = names[name];
    names = std::move(by);
}

bool hasSwap(const Sequence& sequence)
{
    return !sequence.swap.empty() || std::ranges::any_of(sequence.group, hasSwap);
}

bool hasEqualPasses(const Sequence& sequence)
{
    return std::ranges::all_of(sequence.group,
                               [](const Sequence& inner) { return inner.passEnds.empty() && hasEqualPasses(inner); });
}

void applyOwnSwap(Renaming& names, const Sequence& sequence)
{
    if (!sequence.swap.empty())
        std::swap(names[sequence.swap[0]], names[sequence.swap[1]]);
}

/// Applies the swaps of passes [first, end): by repeated squaring, where they are alike.
void applyPasses(Renaming& names, const Sequence& sequence, std::uint64_t first, std::uint64_t end)
{
    if (first == end || !hasSwap(sequence))
        return;
    const auto applyPass = [&sequence](Renaming& to, std::uint64_t pass) {
        for (const Sequence& inner : sequence.group)
            applyPasses(to, inner, passesBefore(inner, pass), passesBefore(inner, pass + 1));
        applyOwnSwap(to, sequence);
    };
    if (!hasEqualPasses(sequence)) {
        for (std::uint64_t pass = first; pass < end; ++pass)
            applyPass(names, pass);
        return;
    }
    Renaming pass = unchangedNames(names.size());
    applyPass(pass, 0);
    for (std::uint64_t passes = end - first; passes > 0; passes /= 2) {
        if (passes % 2 == 1)
            rename(names, pass);
        rename(pass, pass);
    }
}

/// It numbers passes as the plan does, and so leaves gaps where a loop ends early.
class LaunchWalk {
public:
    LaunchWalk(std::size_t names, std::uint64_t first, const LaunchVisitor& visitor)
        : m_visitor(visitor), m_names(unchangedNames(names)), m_launchesToSkip(first)
    {
    }

    /// Says whether to go on.
    Result<bool> visit(const Sequence& sequence, std::uint64_t start)
    {
        const std::uint64_t first = passesBefore(sequence, start);
        const std::uint64_t end = passesBefore(sequence, start + 1);
        const bool isOpen = m_visitor.holds && sequence.isOpen && start >= sequence.passesRun.size();
        const bool isNew = m_launchesToSkip == 0;
        Counters& counters = m_position.counters;
        const std::uint64_t outerIteration = counters.iteration;
        if (!sequence.counter.empty())
            counters.named.push_back({sequence.counter});
        std::uint64_t pass = skipPasses(sequence, first, end);
        const bool endsHere = isOpen && (isNew || pass < end);
        bool hasHeld = false;
        for (; pass < end && !hasHeld; ++pass) {
            if (sequence.setsIteration || sequence.repeat > 1)
                counters.iteration = pass - first;
            if (!sequence.counter.empty())
                counters.named.back().pass = pass - first;
            if (!CLYDE_TRY(visitPass(sequence, pass)))
                return false;
            hasHeld = isOpen && CLYDE_TRY(m_visitor.holds(*sequence.until, counters, m_names));
        }
        if (endsHere) {
            m_ended[&sequence].passes.push_back(pass - first);
            m_ended[&sequence].timesUsedUp += hasHeld || first == end ? 0 : 1;
        }
        if (!sequence.counter.empty())
            counters.named.pop_back();
        counters.iteration = outerIteration;
        return true;
    }

    const Renaming& names() const { return m_names; }

    /// `copy` is one of `visited`.
    void noteEndedLoops(const Sequence& visited, Sequence& copy) const
    {
        if (const auto ended = m_ended.find(&visited); ended != m_ended.end()) {
            std::ranges::copy(ended->second.passes, std::back_inserter(copy.passesRun));
            copy.timesUsedUp += ended->second.timesUsedUp;
        }
        for (std::size_t index = 0; index < visited.group.size(); ++index)
            noteEndedLoops(visited.group[index], copy.group[index]);
    }

private:
    struct Ended {
        std::vector<std::uint64_t> passes;
        std::uint64_t timesUsedUp = 0;
    };

    /// Gives the first pass that has a launch to visit.
    std::uint64_t skipPasses(const Sequence& sequence, std::uint64_t first, std::uint64_t end)
    {
        if (m_launchesToSkip == 0 && m_visitor.holds && hasOpenLoops(sequence))
            return first;
        const std::uint64_t before = launchesOfPasses(sequence, first);
        const auto isSkipped = [&](std::uint64_t pass) {
            return launchesOfPasses(sequence, pass + 1) - before <= m_launchesToSkip;
        };
        std::uint64_t next = first;
        for (std::uint64_t last = first < end && isSkipped(first) ? end : first; next < last;) {
            const std::uint64_t middle = next + (last - next) / 2;
            isSkipped(middle) ? next = middle + 1 : last = middle;
        }
        m_launchesToSkip -= launchesOfPasses(sequence, next) - before;
        if (!m_names.empty())
            applyPasses(m_names, sequence, first, next);
        return next;
    }

    Result<bool> visitPass(const Sequence& sequence, std::uint64_t pass)
    {
        if (sequence.step) {
            m_position.step = *sequence.step;
            m_position.isFirstPass = pass == 0;
            if (!CLYDE_TRY(m_visitor.launch(m_position, m_names)))
                return false;
        }
        for (const Sequence& inner : sequence.group)
            if (!CLYDE_TRY(visit(inner, pass)))
                return false;
        if (!m_names.empty())
            applyOwnSwap(m_names, sequence);
        return true;
    }

    const LaunchVisitor& m_visitor;
    Renaming m_names; ///< empty where they are not wanted
    std::uint64_t m_launchesToSkip;
    LaunchPosition m_position;
    std::map<const Sequence*, Ended> m_ended;
};

Result<Sizes> evaluateSizes(const std::vector<Expression>& expressions, const Scope& scope, const Counters& counters)
{
    Sizes sizes;
    for (const Expression& expression : expressions)
        sizes.push_back(CLYDE_TRY(evaluateCount(expression, scope, "a size", 0, &counters)));
    return sizes;
}

Result<> fixArgument(Argument& argument, const Scope& scope, const Counters& counters)
{
    if (auto* local = std::get_if<LocalArgument>(&argument); local && counters.areUsedBy(local->count))
        local->count = Number(CLYDE_TRY(evaluateCount(local->count, scope, "a local size", 1, &counters)));
    if (auto* value = std::get_if<ValueArgument>(&argument)) {
        for (const VaryingColumn& varying : value->varying) {
            const Number number = CLYDE_TRY(varying.value.evaluate(scope, &counters));
            CLYDE_TRY(storeScalar(varying.column.scalar, number,
                                  reinterpret_cast<std::byte*>(value->bytes.data() + varying.column.offset)));
        }
        value->varying.clear();
    }
    return {};
}

Result<Launch> evaluateStep(const KernelStep& step, const Scope& scope, const Counters& counters)
{
    Launch launch;
    launch.global = CLYDE_TRY(evaluateSizes(step.global, scope, counters));
    launch.local = CLYDE_TRY(evaluateSizes(step.local, scope, counters));
    launch.offset = CLYDE_TRY(evaluateSizes(step.offset, scope, counters));
    launch.arguments = step.arguments;
    for (Argument& argument : launch.arguments)
        CLYDE_TRY(fixArgument(argument, scope, counters));
    return launch;
}

} // namespace

Result<std::optional<Sequence>> visitLaunches(const Plan& plan, std::uint64_t first, const LaunchVisitor& visitor)
{
    LaunchWalk walk(plan.buffers.size(), first, visitor);
    CLYDE_TRY(walk.visit(plan.sequence, 0));
    if (!hasOpenLoops(plan.sequence))
        return std::nullopt;
    Sequence settled = plan.sequence;
    walk.noteEndedLoops(plan.sequence, settled);
    CLYDE_TRY(recountPasses(settled, plan.scope));
    return settled;
}

LaunchPosition positionOf(const Plan& plan, std::uint64_t number)
{
    LaunchPosition found;
    const LaunchVisitor keep{[&found](const LaunchPosition& position, const Renaming&) {
        found = position;
        return false;
    }};
    (void)LaunchWalk(0, number, keep).visit(plan.sequence, 0);
    return found;
}

std::vector<std::size_t> namesAfter(const Plan& plan, std::uint64_t launches)
{
    return namesAfter(plan.sequence, plan.buffers.size(), launches);
}

std::vector<std::size_t> namesAfter(const Sequence& sequence, std::size_t buffers, std::uint64_t launches)
{
    const LaunchVisitor stop{[](const LaunchPosition&, const Renaming&) { return false; }};
    LaunchWalk walk(buffers, launches, stop);
    (void)walk.visit(sequence, 0);
    return walk.names();
}

Result<Launch> evaluateFirstLaunch(const Plan& plan, std::size_t step)
{
    return evaluateLaunch(plan, step, plan.steps[step].firstCounters);
}

Result<Launch> evaluateLaunch(const Plan& plan, std::size_t step, const Counters& counters)
{
    Result<Launch> launch =
        inPass(counters, locatedAt(plan.steps[step].location, evaluateStep(plan.steps[step], plan.scope, counters)));
    for (const DriverChoice& choice : plan.steps[step].driverChoices)
        if (launch && launch->global == choice.global)
            launch->local = choice.local;
    return launch;
}

bool sizesVaryWithCounters(const KernelStep& step)
{
    const auto varies = [&step](const Expression& expression) { return step.firstCounters.areUsedBy(expression); };
    return std::ranges::any_of(step.global, varies) || std::ranges::any_of(step.local, varies) ||
           std::ranges::any_of(step.offset, varies) ||
           std::ranges::any_of(step.arguments, [&](const Argument& argument) {
               const auto* local = std::get_if<LocalArgument>(&argument);
               return local != nullptr && varies(local->count);
           });
}

Sizes typicalLocalSize(const Sizes& global)
{
    const std::uint64_t side = global.size() == 1 ? 64 : global.size() == 2 ? 8 : 4;
    Sizes local;
    for (const std::uint64_t size : global) {
        local.push_back(side);
        while (size % local.back() != 0)
            --local.back();
    }
    return local;
}

bool variesWithCounters(const KernelStep& step)
{
    return sizesVaryWithCounters(step) || std::ranges::any_of(step.arguments, [](const Argument& argument) {
               const auto* value = std::get_if<ValueArgument>(&argument);
               return value != nullptr && !value->varying.empty();
           });
}

} // namespace clyde
