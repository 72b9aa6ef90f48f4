#include "runtime/buffer_use.h"

#include "base/checked.h"
#include "plan/launches.h"

namespace clyde {
namespace {

void markSwaps(const Sequence& sequence, std::vector<BufferUse>& uses)
{
    for (const std::size_t buffer : sequence.swap)
        uses[buffer].isSwapped = uses[buffer].mayBeWritten = true;
    for (const Sequence& inner : sequence.group)
        markSwaps(inner, uses);
}

std::uint64_t workItemsOf(const Plan& plan, std::size_t step)
{
    Result<Launch> launch = evaluateLaunch(plan, step, 0);
    if (!launch)
        return 0;
    for (std::size_t axis = 0; axis < launch->offset.size(); ++axis)
        launch->global[axis] += launch->offset[axis];
    return checkedProduct(launch->global).value_or(0);
}

} // namespace

std::vector<BufferUse> findBufferUses(const Plan& plan)
{
    std::vector<BufferUse> uses(plan.buffers.size());
    for (std::size_t step = 0; step < plan.steps.size(); ++step) {
        const std::uint64_t workItems = workItemsOf(plan, step);
        for (const Argument& argument : plan.steps[step].arguments) {
            if (const auto* bound = std::get_if<BufferArgument>(&argument); bound != nullptr && bound->mayWrite) {
                uses[bound->buffer].mayBeWritten = true;
                uses[bound->buffer].mostWorkItems = std::max(uses[bound->buffer].mostWorkItems, workItems);
            }
        }
    }
    markSwaps(plan.sequence, uses);
    return uses;
}

} // namespace clyde
