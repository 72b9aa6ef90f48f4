#include "simulator/machine/named_object.h"

#include "base/units.h"

namespace clyde::sim {

std::string NamedObject::elementAt(std::int64_t offset) const
{
    const auto floorDivide = [](std::int64_t value, std::uint64_t by) {
        return value >= 0 ? value / std::int64_t(by) : (value + 1) / std::int64_t(by) - 1;
    };
    std::int64_t index = floorDivide(offset, elementSize);
    if (shape.empty() && index == 0)
        return name;
    std::vector<std::int64_t> indices(std::max<std::size_t>(shape.size(), 1));
    for (std::size_t axis = indices.size() - 1; axis > 0; --axis) {
        const std::int64_t outer = floorDivide(index, shape[axis]);
        indices[axis] = index - outer * std::int64_t(shape[axis]);
        index = outer;
    }
    indices.front() = index;
    return fmt::format("{}[{}]", name, fmt::join(indices, isImage ? ", " : "]["));
}

std::string NamedObject::extent() const
{
    return shape.size() > 1 ? formatSizes(shape) + " elements" : formatCount(shape.empty() ? 1 : shape[0], "element");
}

} // namespace clyde::sim
