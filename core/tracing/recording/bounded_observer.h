#pragma once

#include "base/units.h"
#include "tracing/observer.h"
#include "tracing/recording/item_recorder.h"
#include "tracing/source_places.h"

namespace clyde {

/// Runs groups one at a time. Oclgrind keeps the result of each instruction until its group ends, so a group that
/// runs too many ends the run.
class BoundedObserver : public Observer {
public:
    using Observer::Observer;

    bool isThreadSafe() const override { return false; }
    void workGroupBegin(const oclgrind::WorkGroup* /*group*/) override { m_limit = m_instructions + mostInstructions; }
    void instructionExecuted(const oclgrind::WorkItem* /*item*/, const llvm::Instruction* instruction,
                             const oclgrind::TypedValue& /*result*/) override
    {
        if (++m_instructions == m_limit)
            run().notify(Refusal{
                Status::TimedOut,
                {fmt::format("a work-group of kernel '{}' was still running after {}, the limit for tracing",
                             plan().steps[launch().position.step].kernel, formatCount(mostInstructions, "instruction")),
                 placeOf(*instruction, run())}});
    }

protected:
    std::uint64_t instructionsRun() const { return m_instructions; }

private:
    static constexpr std::uint64_t mostInstructions = mostEventsOfGroup * instructionsPerEvent;

    std::uint64_t m_instructions = 0;
    std::uint64_t m_limit = 0;
};

inline Id3 toId3(const oclgrind::Size3& size)
{
    return {size.x, size.y, size.z};
}

inline oclgrind::Size3 toSize3(const Id3& id)
{
    return {id[0], id[1], id[2]};
}

} // namespace clyde
