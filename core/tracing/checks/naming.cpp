#include "tracing/checks/naming.h"

#include "base/units.h"

#include <fmt/ranges.h>
#include <llvm/IR/DebugInfo.h>

namespace clyde {
namespace {

std::string variableName(const llvm::Value& variable)
{
    if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&variable)) {
        llvm::SmallVector<llvm::DIGlobalVariableExpression*> described;
        global->getDebugInfo(described);
        if (!described.empty())
            return described.front()->getVariable()->getName().str();
    }
    const auto declarations = llvm::FindDbgDeclareUses(const_cast<llvm::Value*>(&variable));
    if (!declarations.empty())
        return declarations.front()->getVariable()->getName().str();
    return variable.getName() == "retval" ? "the function's result" : variable.getName().str();
}

NamedObject nameVariable(const llvm::Value& variable, std::uint64_t size)
{
    NamedObject object{variableName(variable)};
    const llvm::Type* type = variable.getType()->getPointerElementType();
    const auto* parameter = llvm::dyn_cast<llvm::Argument>(&variable);
    if (parameter != nullptr && !parameter->hasByValAttr())
        object.shape.push_back(size / std::max(oclgrind::getTypeSize(type), 1U));
    for (; type->isArrayTy(); type = type->getArrayElementType())
        object.shape.push_back(type->getArrayNumElements());
    object.elementSize = std::max(oclgrind::getTypeSize(type), 1U);
    return object;
}

NamedObject nameBuffer(const BoundBuffer& bound, const Observer& observer)
{
    const BufferPlan& buffer = observer.plan().buffers[bound.name];
    const Array& contents = buffer.contents;
    if (buffer.image)
        return {buffer.name, contents.type.size, contents.shape, true};

    NamedObject object{buffer.name, contents.type.size, {contents.count()}};
    const std::vector<Argument>& arguments = observer.launch().launch.arguments;
    const auto isThis = [&bound](const Argument& argument) {
        const auto* given = std::get_if<BufferArgument>(&argument);
        return given != nullptr && given->buffer == bound.name;
    };
    const auto position = unsigned(std::ranges::find_if(arguments, isThis) - arguments.begin());
    const oclgrind::Kernel& kernel = *observer.invocation().getKernel();
    if (const std::string parameter = kernel.getArgumentName(position).str(); parameter != buffer.name)
        object.note = fmt::format("The kernel has '{}' as its parameter '{}'. ", buffer.name, parameter);

    const llvm::Type* pointee = kernel.getFunction()->getArg(position)->getType()->getPointerElementType();
    const std::string type = kernel.getArgumentTypeName(position).rtrim("* ").str();
    const std::uint64_t size = pointee->isSized() && type != "void" ? oclgrind::getTypeSize(pointee) : 0;
    if (size != 0 && size != object.elementSize) {
        object.elementSize = size;
        object.shape = {contents.byteSize() / size};
        object.note += fmt::format("A {} takes {} bytes, so the {} bytes of '{}' hold {} of them. ", type, size,
                                   formatCount(contents.byteSize()), buffer.name, formatCount(object.shape.front()));
        if (type.ends_with('3') && pointee->isVectorTy())
            object.note += "For packed triples, use vload3 and vstore3. ";
    }
    return object;
}

/// A local array or parameter, or a constant of the program.
const llvm::Value* sharedVariableAt(const CheckedAccess& access, const oclgrind::KernelInvocation& invocation)
{
    const oclgrind::Kernel& kernel = *invocation.getKernel();
    for (auto entry = kernel.values_begin(); entry != kernel.values_end(); ++entry) {
        const llvm::Type* type = entry->first->getType();
        const unsigned space = type->isPointerTy() ? type->getPointerAddressSpace() : 0;
        if (space == oclgrind::AddrSpaceLocal) {
            if (access.space == space &&
                invocation.getCurrentWorkGroup()->getLocalMemoryAddress(entry->first) == access.base)
                return entry->first;
        } else if (access.space == oclgrind::AddrSpaceGlobal && space != oclgrind::AddrSpacePrivate &&
                   llvm::isa<llvm::GlobalVariable>(entry->first) && entry->second.getPointer() == access.base) {
            return entry->first;
        }
    }
    return nullptr;
}

std::string coordinatesText(const oclgrind::Size3& id, const Observer& observer)
{
    const std::array all{id.x, id.y, id.z};
    const std::size_t count = observer.invocation().getWorkDim();
    return count == 1 ? std::to_string(id.x) : fmt::format("({})", fmt::join(std::span(all).first(count), ", "));
}

} // namespace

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

NamedObject nameObject(const CheckedAccess& access, const Observer& observer)
{
    if (access.buffer != nullptr)
        return nameBuffer(*access.buffer, observer);
    const llvm::Value* variable = access.space == oclgrind::AddrSpacePrivate
                                      ? access.privateVariable
                                      : sharedVariableAt(access, observer.invocation());
    if (variable == nullptr || !access.memory.isAddressValid(access.base))
        return {};
    return nameVariable(*variable, access.memory.getBuffer(access.base)->size);
}

std::string nameGroup(std::uint32_t group, const Observer& observer)
{
    return "work-group " + coordinatesText({group, observer.invocation().getNumGroups()}, observer);
}

std::string nameActor(const Actor& actor, const Observer& observer)
{
    if (actor.item == Actor::wholeGroup)
        return "the async copy of " + nameGroup(actor.group, observer);
    const oclgrind::KernelInvocation& invocation = observer.invocation();
    const oclgrind::Size3 group(actor.group, invocation.getNumGroups());
    oclgrind::Size3 id(actor.item, invocation.getLocalSize());
    for (unsigned axis = 0; axis < 3; ++axis)
        id[axis] += group[axis] * invocation.getLocalSize()[axis] + invocation.getGlobalOffset()[axis];
    return "work-item " + coordinatesText(id, observer);
}

} // namespace clyde
