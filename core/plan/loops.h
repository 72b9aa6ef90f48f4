#pragma once

// Passes of a Sequence are numbered through the whole run. Each is one start of the sequences inside it.

#include "plan/plan.h"

namespace clyde {

/// The passes of a sequence's first `starts` starts.
std::uint64_t passesBefore(const Sequence& sequence, std::uint64_t starts);
/// The launches of its first `passes` passes.
std::uint64_t launchesOfPasses(const Sequence& sequence, std::uint64_t passes);
/// The launches of its first start, which for a plan's sequence is the whole run.
std::uint64_t launchCount(const Sequence& sequence);

/// Whether only a run can tell how many launches it has.
bool hasOpenLoops(const Sequence& sequence);

/// A sequence and those around it, which outlive this.
class LoopNest {
public:
    explicit LoopNest(const Sequence& top) : m_loops{&top} {}
    /// Nothing if `top` does not have the step.
    static std::optional<LoopNest> ofStep(const Sequence& top, std::size_t step);

    LoopNest within(const Sequence& inner) const;
    const Sequence& innermost() const { return *m_loops.back(); }

    /// Of the innermost sequence; at most 2^64 - 1.
    std::uint64_t passes() const;
    /// They have all their names even where there are no passes.
    Counters countersAt(std::uint64_t pass) const;
    /// The number, counted from the start of the outermost, of the launch that a step makes in a pass.
    std::uint64_t launchAt(std::uint64_t pass) const;
    /// How many passes the innermost makes when it starts for the time that has `pass`.
    std::uint64_t passesOfStartAt(std::uint64_t pass) const;

    /// The most passes that its innermost loop makes in one start.
    std::uint64_t mostIterations() const;
    /// The first pass with this `iteration`, which is less than that.
    std::uint64_t firstPassWith(std::uint64_t iteration) const;

    /// The same with one pass for each loop whose counter `expressions` do not use, where that loses none of their
    /// values. `storage` holds its sequences.
    LoopNest reducedFor(std::span<const Expression> expressions, std::vector<Sequence>& storage) const;

private:
    /// The pass of each sequence.
    std::vector<std::uint64_t> passesAround(std::uint64_t pass) const;
    std::size_t innermostLoop() const;

    std::vector<const Sequence*> m_loops;
};

/// Works out a sequence's passEnds, repeat and isOpen, once those of the sequences `around` it stand.
Result<> countPasses(Sequence& sequence, const LoopNest& around, const Scope& scope);

/// The same for all that is inside a plan's sequence.
Result<> recountPasses(Sequence& top, const Scope& scope);

} // namespace clyde
