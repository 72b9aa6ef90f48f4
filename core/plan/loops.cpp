#include "plan/loops.h"

#include "base/units.h"
#include "plan/scope.h"

#include <algorithm>

namespace clyde {
namespace {

constexpr std::uint64_t mostUnevenStarts = 1'000'000;

std::uint64_t saturated(Int128 count)
{
    return std::uint64_t(std::min<Int128>(count, UINT64_MAX));
}

std::uint64_t startOfPass(const Sequence& sequence, std::uint64_t pass)
{
    if (sequence.passEnds.empty())
        return pass / sequence.repeat;
    return std::ranges::upper_bound(sequence.passEnds, pass) - sequence.passEnds.begin();
}

bool isLoop(const Sequence& sequence)
{
    return sequence.setsIteration || sequence.repeat > 1;
}

Result<> recountWithin(Sequence& owner, const LoopNest& nest, const Scope& scope)
{
    for (Sequence& inner : owner.group) {
        CLYDE_TRY(countPasses(inner, nest, scope));
        CLYDE_TRY(recountWithin(inner, nest.within(inner), scope));
    }
    return {};
}

} // namespace

std::uint64_t passesBefore(const Sequence& sequence, std::uint64_t starts)
{
    if (sequence.passEnds.empty() || starts == 0) {
        std::uint64_t passes = 0;
        return __builtin_mul_overflow(starts, sequence.repeat, &passes) ? UINT64_MAX : passes;
    }
    return sequence.passEnds[starts - 1];
}

std::uint64_t launchesOfPasses(const Sequence& sequence, std::uint64_t passes)
{
    Int128 launches = sequence.step ? passes : 0;
    for (const Sequence& inner : sequence.group)
        launches += launchesOfPasses(inner, passesBefore(inner, passes));
    return saturated(launches);
}

std::uint64_t launchCount(const Sequence& sequence)
{
    return launchesOfPasses(sequence, passesBefore(sequence, 1));
}

bool hasOpenLoops(const Sequence& sequence)
{
    return sequence.isOpen || std::ranges::any_of(sequence.group, hasOpenLoops);
}

std::optional<LoopNest> LoopNest::ofStep(const Sequence& top, std::size_t step)
{
    if (top.step == step)
        return LoopNest(top);
    for (const Sequence& inner : top.group) {
        if (std::optional<LoopNest> nest = ofStep(inner, step)) {
            nest->m_loops.insert(nest->m_loops.begin(), &top);
            return nest;
        }
    }
    return std::nullopt;
}

LoopNest LoopNest::within(const Sequence& inner) const
{
    LoopNest nest = *this;
    nest.m_loops.push_back(&inner);
    return nest;
}

std::uint64_t LoopNest::passes() const
{
    std::uint64_t passes = 1;
    for (const Sequence* loop : m_loops)
        passes = passesBefore(*loop, passes);
    return passes;
}

std::vector<std::uint64_t> LoopNest::passesAround(std::uint64_t pass) const
{
    std::vector<std::uint64_t> around(m_loops.size(), pass);
    for (std::size_t depth = m_loops.size() - 1; depth > 0; --depth)
        around[depth - 1] = startOfPass(*m_loops[depth], around[depth]);
    return around;
}

Counters LoopNest::countersAt(std::uint64_t pass) const
{
    const std::vector<std::uint64_t> around =
        passes() > 0 ? passesAround(pass) : std::vector<std::uint64_t>(m_loops.size());
    Counters counters;
    for (std::size_t depth = 0; depth < m_loops.size(); ++depth) {
        const Sequence& loop = *m_loops[depth];
        if (isLoop(loop))
            counters.iteration = around[depth] - passesBefore(loop, depth > 0 ? around[depth - 1] : 0);
        if (!loop.counter.empty())
            counters.named.push_back({loop.counter, counters.iteration});
    }
    return counters;
}

std::uint64_t LoopNest::launchAt(std::uint64_t pass) const
{
    const std::vector<std::uint64_t> around = passesAround(pass);
    std::uint64_t number = pass;
    for (std::size_t depth = 0; depth + 1 < m_loops.size(); ++depth)
        for (const Sequence& other : m_loops[depth]->group)
            if (const Sequence* own = m_loops[depth + 1]; &other != own)
                number += launchesOfPasses(other, passesBefore(other, around[depth] + (&other < own ? 1 : 0)));
    return number;
}

std::uint64_t LoopNest::passesOfStartAt(std::uint64_t pass) const
{
    const std::uint64_t start = startOfPass(innermost(), pass);
    return innermost().passEnds.empty() ? innermost().repeat
                                        : passesBefore(innermost(), start + 1) - passesBefore(innermost(), start);
}

std::size_t LoopNest::innermostLoop() const
{
    std::size_t depth = m_loops.size() - 1;
    while (depth > 0 && !isLoop(*m_loops[depth]))
        --depth;
    return depth;
}

std::uint64_t LoopNest::mostIterations() const
{
    const Sequence& loop = *m_loops[innermostLoop()];
    std::uint64_t most = loop.passEnds.empty() && passes() > 0 ? loop.repeat : 0;
    for (std::uint64_t start = 0; start < loop.passEnds.size(); ++start)
        most = std::max(most, loop.passEnds[start] - passesBefore(loop, start));
    return most;
}

std::uint64_t LoopNest::firstPassWith(std::uint64_t iteration) const
{
    const Sequence& loop = *m_loops[innermostLoop()];
    std::uint64_t start = 0;
    while (passesBefore(loop, start) + iteration >= passesBefore(loop, start + 1))
        ++start;
    return passesBefore(loop, start) + iteration;
}

LoopNest LoopNest::reducedFor(std::span<const Expression> expressions, std::vector<Sequence>& storage) const
{
    if (std::ranges::any_of(m_loops, [](const Sequence* loop) { return loop->varyingRepeat.has_value(); }))
        return *this;
    const auto isUsed = [&](std::string_view name) {
        return std::ranges::any_of(expressions, [name](const Expression& one) { return one.uses(name); });
    };
    storage.clear();
    for (std::size_t depth = 0; depth < m_loops.size(); ++depth) {
        const Sequence& loop = *m_loops[depth];
        const bool matters = isUsed(loop.counter) || (depth == innermostLoop() && isUsed("iteration"));
        storage.push_back({.repeat = matters ? loop.repeat : std::min<std::uint64_t>(loop.repeat, 1),
                           .setsIteration = isLoop(loop),
                           .counter = loop.counter});
    }
    LoopNest reduced(storage.front());
    for (const Sequence& loop : std::span(storage).subspan(1))
        reduced.m_loops.push_back(&loop);
    return reduced;
}

Result<> countPasses(Sequence& sequence, const LoopNest& around, const Scope& scope)
{
    const std::uint64_t starts = around.passes();
    sequence.isOpen = sequence.until && sequence.passesRun.size() < starts;
    sequence.passEnds.clear();
    if ((sequence.varyingRepeat || sequence.until) && starts > mostUnevenStarts)
        return fail(
            "the loops around this one start it {} times; with 'until', or a counter in 'repeat', the limit is {}",
            formatCount(starts), formatCount(mostUnevenStarts));
    if (!sequence.varyingRepeat && sequence.passesRun.empty())
        return {};
    Int128 total = 0;
    for (std::uint64_t start = 0; start < starts; ++start) {
        std::uint64_t passes = sequence.repeat;
        if (start < sequence.passesRun.size()) {
            passes = sequence.passesRun[start];
        } else if (sequence.varyingRepeat) {
            const Counters counters = around.countersAt(start);
            passes =
                CLYDE_TRY(inPass(counters, evaluateCount(*sequence.varyingRepeat, scope, "'repeat'", 0, &counters)));
            sequence.repeat = std::max(sequence.repeat, passes);
        }
        sequence.passEnds.push_back(saturated(total += passes));
    }
    return {};
}

Result<> recountPasses(Sequence& top, const Scope& scope)
{
    return recountWithin(top, LoopNest(top), scope);
}

} // namespace clyde
