#include "base/units.h"
#include "plan/bind_arguments.h"
#include "plan/image_kinds.h"

namespace clyde {
namespace {

Result<> checkAccess(const Binding& binding, const BufferPlan& buffer)
{
    if (buffer.access == Access::WriteOnly && binding.parameter.isReadOnly)
        return fail("'{}' is write-only, but the kernel can only read {}", buffer.name, binding.label);
    if (buffer.access == Access::ReadOnly && binding.parameter.isWriteOnly)
        return fail("'{}' is read-only, but the kernel can only write {}", buffer.name, binding.label);
    return {};
}

void warnOfStride(const Binding& binding, const BufferPlan& buffer, const ElementType& wanted)
{
    const ElementType& held = buffer.contents.type;
    const ElementType& triple = wanted.width == 3 ? wanted : held;
    if (triple.width != 3 || wanted.size == held.size)
        return;
    binding.context.warn(
        {fmt::format("'{}' holds {}, but {} points to {}: {} takes {} bytes, not {}", buffer.name, held.name,
                     binding.label, wanted.name, triple.name, triple.size, 3 * sizeOf(triple.scalar)),
         binding.value.location,
         fmt::format("Each 3-vector is padded to four components. Give the buffer the type {}, or read packed triples "
                     "with vload3() from a {} pointer and buffer.",
                     wanted.name, nameOf(triple.scalar))});
}

Result<> checkPointee(const Binding& binding, const BufferPlan& buffer)
{
    const ElementType& held = buffer.contents.type;
    const Result<ElementType> wanted = binding.context.findType({binding.parameter.type});
    if (wanted && !wanted->isStruct() && !held.isStruct() && wanted->scalar == held.scalar) {
        warnOfStride(binding, buffer, *wanted);
        return {};
    }
    if (binding.parameter.type == "void" || (wanted && haveSameLayout(*wanted, held)))
        return {};
    const bool isAlias = wanted && !wanted->isStruct() && !builtinType(binding.parameter.type);
    Error mismatch{
        fmt::format("'{}' holds {}, but {} points to {}", buffer.name, held.name, binding.label,
                    binding.parameter.type),
        binding.value.location,
        fmt::format("Give the buffer that type, or pass {{ buffer = \"{}\", cast = true }} to have its bytes "
                    "read as they are.",
                    buffer.name)};
    if (isAlias)
        mismatch.message += fmt::format(", which is {}", vectorType(wanted->scalar, wanted->width).name);
    if (!wanted)
        mismatch.message += ", whose layout is not known";
    if (wanted || !binding.context.program.plan.source.sources.empty())
        return tl::unexpected(std::move(mismatch));
    binding.context.warn(std::move(mismatch));
    return {};
}

Result<> checkBuffer(const Binding& binding, const BufferPlan& buffer, bool isCast)
{
    const ParameterInfo& parameter = binding.parameter;
    const DeviceInfo& device = binding.context.program.device;
    if (parameter.kind == ParameterKind::Image && !buffer.image)
        return fail("{} is an {}, but '{}' is a buffer: declare it as [images.{}]", binding.label, parameter.type,
                    buffer.name, buffer.name);
    if (parameter.kind != ParameterKind::Image && buffer.image)
        return fail("{} is a pointer, but '{}' is an image: declare it as [buffers.{}]", binding.label, buffer.name,
                    buffer.name);
    if (parameter.kind == ParameterKind::Image && !isSupportedImageType(parameter.type))
        return fail("{} is an {}, which Clyde cannot make", binding.label, parameter.type);
    if (parameter.space == AddressSpace::Constant && buffer.contents.byteSize() > device.maxConstantBufferSize)
        return fail("{} is in constant memory, which holds {} on this device, but '{}' takes {}: make it 'global "
                    "const', or use at most {}",
                    binding.label, formatBytes(device.maxConstantBufferSize), buffer.name,
                    formatBytes(buffer.contents.byteSize()),
                    formatCount(device.maxConstantBufferSize / buffer.contents.type.size, "element"));
    CLYDE_TRY(checkAccess(binding, buffer));
    return isCast || parameter.kind == ParameterKind::Image ? Result<>() : checkPointee(binding, buffer);
}

} // namespace

Result<Argument> bindMemory(const Binding& binding)
{
    const Value& value = binding.value;
    CLYDE_TRY(checkKeys(value, Table::MemoryArgument));
    std::optional<Word> name = CLYDE_TRY(wordIn(value, "buffer"));
    if (value.kind == Value::Kind::Text)
        name = Word{value.text, value.location};
    const bool isNull = CLYDE_TRY(flagIn(value, "null"));
    if (binding.parameter.kind == ParameterKind::Image && (isNull || !name))
        return fail("{} is an {}: give it the name of an image", binding.label, binding.parameter.type);
    if (isNull == name.has_value())
        return fail("{} is a pointer: give it either the name of a buffer, or {{ null = true }}", binding.label);
    if (isNull)
        return NullArgument();
    const std::size_t index = CLYDE_TRY(binding.context.findBuffer(*name));
    const bool isCast = CLYDE_TRY(flagIn(value, "cast"));
    if (!binding.isUntyped())
        CLYDE_TRY(checkBuffer(binding, binding.context.plan.buffers[index], isCast));
    return BufferArgument{index, !binding.parameter.isReadOnly};
}

} // namespace clyde
