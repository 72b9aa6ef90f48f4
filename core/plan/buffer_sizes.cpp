#include "plan/buffer_sizes.h"

#include "base/checked.h"

namespace clyde {

Result<Number> measureBuffer(std::string_view name, const Plan& plan)
{
    const BufferSize size = BufferSize::named(name).value_or(BufferSize());
    const auto buffer = std::ranges::find(plan.buffers, size.buffer, &BufferPlan::name);
    if (buffer == plan.buffers.end())
        return fail("there is no buffer named '{}'", size.buffer);
    return measureShape(size, buffer->contents.shape);
}

Result<Number> measureShape(const BufferSize& size, const Shape& shape)
{
    if (!size.axis)
        return Number(checkedProduct(shape).value_or(UINT64_MAX));
    const std::int64_t axis = *size.axis + (*size.axis < 0 ? std::ssize(shape) : 0);
    if (axis < 0 || axis >= std::ssize(shape))
        return fail("{} does not exist: the shape of '{}' is [{}], and its first axis is 0", size.text(), size.buffer,
                    fmt::join(shape, ", "));
    return Number(shape[axis]);
}

} // namespace clyde
