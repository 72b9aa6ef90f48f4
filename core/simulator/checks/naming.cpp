#include "simulator/checks/naming.h"

#include "base/units.h"

namespace clyde::sim {
namespace {

NamedObject nameBuffer(const BufferPlan& buffer, const Allocation& parameter)
{
    const Array& contents = buffer.contents;
    if (buffer.image)
        return {buffer.name, contents.type.size, contents.shape, true};

    NamedObject object{buffer.name, contents.type.size, {contents.count()}};
    if (parameter.name != buffer.name)
        object.note = fmt::format("The kernel has '{}' as its parameter '{}'. ", buffer.name, parameter.name);
    const ElementType& type = parameter.type;
    if (type.name != "void" && type.size != object.elementSize) {
        object.elementSize = type.size;
        object.shape = {contents.byteSize() / type.size};
        object.note +=
            fmt::format("A {} takes {} bytes, so the {} bytes of '{}' hold {} of them. ", type.name, type.size,
                        formatCount(contents.byteSize()), buffer.name, formatCount(object.shape.front()));
        if (type.width == 3)
            object.note += "For packed triples, use vload3 and vstore3. ";
    }
    return object;
}

} // namespace

NamedObject nameObject(std::uint32_t allocation, const KernelLaunch& launch, const LaunchObserver& observer)
{
    if (allocation == 0 || allocation >= launch.memories.size())
        return {};
    const Allocation& named = launch.kernel.allocations[allocation];
    if (const std::optional<std::size_t> buffer = observer.bufferOf(named))
        return nameBuffer(observer.plan().buffers[*buffer], named);
    return {named.name.empty() ? "a temporary" : named.name, named.type.size, shapeOf(launch, allocation)};
}

} // namespace clyde::sim
