#include "simulator/machine/launch.h"

#include "base/checked.h"

namespace clyde::sim {

Shape shapeOf(const KernelLaunch& launch, std::uint32_t allocation)
{
    const Allocation& held = launch.kernel.allocations[allocation];
    Shape shape = held.extents;
    if (held.parameter && held.space == AddressSpace::Local)
        shape.insert(shape.begin(), launch.memories[allocation].size / held.type.size / *checkedProduct(shape));
    return shape;
}

std::string nameGroup(std::uint64_t group, const TracedLaunch& range)
{
    return "work-group " + range.describe(idAt(range.groupCounts(), group));
}

std::string nameActor(const Actor& actor, const TracedLaunch& range)
{
    if (actor.item == Actor::wholeGroup)
        return "the async copy of " + nameGroup(actor.group, range);
    return "work-item " + range.describe(range.globalIdOf(idAt(range.groupCounts(), actor.group), actor.item));
}

} // namespace clyde::sim
