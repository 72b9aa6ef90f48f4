#include "plan/buffer_use.h"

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
    Result<Launch> launch = evaluateFirstLaunch(plan, step);
    if (!launch)
        return 0;
    for (std::size_t axis = 0; axis < launch->offset.size(); ++axis)
        launch->global[axis] += launch->offset[axis];
    return checkedProduct(launch->global).value_or(0);
}

void addSwapPartners(const Sequence& sequence, std::set<std::size_t>& partners)
{
    if (std::ranges::any_of(sequence.swap, [&partners](std::size_t buffer) { return partners.contains(buffer); }))
        partners.insert(sequence.swap.begin(), sequence.swap.end());
    for (const Sequence& inner : sequence.group)
        addSwapPartners(inner, partners);
}

void findExtentsWithin(const LoopNest& nest, std::uint64_t start, std::map<std::size_t, LaunchExtent>& extents)
{
    const Sequence& sequence = nest.innermost();
    if (const std::uint64_t passes = nest.passes(); sequence.step && passes > 0)
        extents[*sequence.step] = {start + nest.launchAt(0), start + nest.launchAt(passes - 1), nest.passesOfStartAt(0),
                                   nest.passesOfStartAt(passes - 1)};
    for (const Sequence& inner : sequence.group)
        findExtentsWithin(nest.within(inner), start, extents);
}

/// Takes steps that are in no loop one by one, which keeps a long list of them quick.
void findExtents(const Sequence& sequence, std::uint64_t start, std::map<std::size_t, LaunchExtent>& extents)
{
    if (sequence.step || passesBefore(sequence, 1) != 1)
        return findExtentsWithin(LoopNest(sequence), start, extents);
    for (const Sequence& inner : sequence.group) {
        findExtents(inner, start, extents);
        start += launchCount(inner);
    }
}

} // namespace

std::set<std::size_t> buffersOf(const KernelStep& step)
{
    std::set<std::size_t> buffers;
    for (const Argument& argument : step.arguments)
        if (const auto* bound = std::get_if<BufferArgument>(&argument))
            buffers.insert(bound->buffer);
    return buffers;
}

std::set<std::size_t> swapPartnersOf(const Plan& plan, std::size_t buffer)
{
    std::set<std::size_t> partners{buffer};
    for (std::size_t known = 0; known < partners.size();) {
        known = partners.size();
        addSwapPartners(plan.sequence, partners);
    }
    return partners;
}

std::map<std::size_t, LaunchExtent> findLaunchExtents(const Plan& plan)
{
    std::map<std::size_t, LaunchExtent> extents;
    findExtents(plan.sequence, 0, extents);
    return extents;
}

TimedSpan findTimedSpan(const Plan& plan)
{
    const std::map<std::size_t, LaunchExtent> extents = findLaunchExtents(plan);
    TimedSpan span;
    for (const auto& [step, extent] : extents) {
        if (plan.steps[step].timed) {
            span.first = span.end == 0 ? extent.first : std::min(span.first, extent.first);
            span.end = std::max(span.end, extent.last + 1);
        }
    }
    for (const BufferUse& use : findBufferUses(plan))
        span.mayWrite.push_back(use.isSwapped);
    for (const auto& [step, extent] : extents)
        for (const Argument& argument : plan.steps[step].arguments)
            if (const auto* bound = std::get_if<BufferArgument>(&argument);
                bound != nullptr && bound->mayWrite && extent.first < span.end && extent.last >= span.first)
                span.mayWrite[bound->buffer] = true;
    return span;
}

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
