#include "simulator/machine/stray_access.h"

#include "base/units.h"

namespace clyde::sim {
namespace {

const char* boundsAdvice(const Worker& worker, const MemoryEvent& event, bool isBelow)
{
    const AddressSpace space = worker.kernel().allocations[event.allocation].space;
    if (event.item == nullptr)
        return "Check the copy's count, which is in elements and not in bytes, and its stride.";
    if (isBelow)
        return "The index is below zero. A stencil that looks at i - 1 needs a test for the edge.";
    if (space == AddressSpace::Local)
        return "Check the index, and that the array is as large as the work-group.";
    if (space != AddressSpace::Private && worker.kernel().allocations[event.allocation].parameter)
        return "If the global size is rounded up, the kernel needs a guard such as 'if (i < count)'. Otherwise check "
               "the index, and the buffer's shape.";
    return "Check the index, and the array's size.";
}

void reportBounds(Worker& worker, const MemoryEvent& event, bool isBelow, Describe describe)
{
    worker.observer().report(occurrenceIn(worker, event, Fault::Kind::Bounds, int(isBelow) * 2 + int(event.writes())),
                             describe);
}

} // namespace

Occurrence occurrenceIn(const Worker& worker, const MemoryEvent& event, Fault::Kind kind, std::uint64_t variant)
{
    return {.kind = kind,
            .variant = variant,
            .site = &event.site,
            .actor = {worker.group(), event.itemIndex()},
            .allocation = event.allocation,
            .offset = event.offset};
}

std::string whoDoes(const Worker& worker, const MemoryEvent& event)
{
    return fmt::format("{} {}", worker.nameOf(event.itemIndex()), event.verb());
}

void reportStray(Worker& worker, MemoryEvent event)
{
    if (event.item != nullptr && std::exchange(event.item->excused, nullptr) == &event.site)
        return;
    const bool isBelow = event.offset < 0;
    // Of an access that straddles the end, name the first element outside.
    if (!isBelow && event.allocation < worker.memories().size())
        event.offset = std::max(event.offset, std::int64_t(worker.memories()[event.allocation].size));
    reportBounds(worker, event, isBelow, [&](const NamedObject& object) -> Words {
        if (event.allocation == 0)
            return {whoDoes(worker, event) + " through a null pointer",
                    "Test the pointer before it is used, or give it memory to point at."};
        if (object.name.empty())
            return {whoDoes(worker, event) + " at an address that belongs to no buffer or variable",
                    "The pointer was never set, outlived its variable, or has a huge index."};
        return {fmt::format("{} {}, but {} has {}", whoDoes(worker, event), object.elementAt(event.offset), object.name,
                            object.extent()),
                boundsAdvice(worker, event, isBelow)};
    });
}

void reportSubscript(Worker& worker, const MemoryEvent& event, std::span<const std::int64_t> indices)
{
    const std::vector<std::uint64_t>& extents = event.site.subscripts;
    std::size_t faulty = 0;
    while (std::uint64_t(indices[faulty]) < extents[faulty] && faulty + 1 < indices.size())
        ++faulty;
    const bool isBelow = indices[faulty] < 0;
    reportBounds(worker, event, isBelow, [&](const NamedObject& object) -> Words {
        if (!event.site.namesVariable || extents != object.shape)
            return {fmt::format("{} element {} of an array inside {}, but that array has {}", whoDoes(worker, event),
                                indices[faulty], object.name.empty() ? "a variable" : object.name,
                                formatCount(extents[faulty], "element")),
                    "Check the index, and the array's size."};
        return {fmt::format("{} {}[{}], but {} has {}", whoDoes(worker, event), object.name, fmt::join(indices, "]["),
                            object.name, object.extent()),
                boundsAdvice(worker, event, isBelow)};
    });
}

} // namespace clyde::sim
