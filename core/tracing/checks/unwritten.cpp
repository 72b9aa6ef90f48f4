#include "tracing/checks/unwritten.h"

#include <llvm/IR/Operator.h>

namespace clyde {
namespace {

// Work-groups on other threads may use the same flags.
bool isSet(std::uint8_t& flag)
{
    return std::atomic_ref(flag).load(std::memory_order_relaxed) != 0;
}

void setFlag(std::uint8_t& flag, std::uint8_t value)
{
    std::atomic_ref(flag).store(value, std::memory_order_relaxed);
}

/// Padding does not count, and neither do unions, whose members differ in size.
bool hasUnwrittenField(const llvm::Type& type, std::span<const std::uint8_t> flags)
{
    if (flags.size() < oclgrind::getTypeSize(&type))
        return false;
    if (const auto* record = llvm::dyn_cast<llvm::StructType>(&type)) {
        for (unsigned field = 0; field < record->getNumElements() && !record->getName().startswith("union."); ++field) {
            const llvm::Type* member = record->getElementType(field);
            // The compiler spells some padding as an array of bytes.
            const bool mayBePadding = member->isArrayTy() && member->getArrayElementType()->isIntegerTy(8);
            if (!mayBePadding &&
                hasUnwrittenField(*member, flags.subspan(oclgrind::getStructMemberOffset(record, field))))
                return true;
        }
        return false;
    }
    if (type.isArrayTy()) // it may rightly be filled only in part
        return hasUnwrittenField(*type.getArrayElementType(), flags);
    return std::ranges::count(flags.first(type.getPrimitiveSizeInBits().getFixedSize() / 8), 0) > 0;
}

} // namespace

UnwrittenCheck::UnwrittenCheck(Ledger& ledger, bool watchesBuffers) : m_ledger(ledger)
{
    for (const BufferPlan& buffer : ledger.observer().plan().buffers)
        m_buffers.emplace_back(watchesBuffers && buffer.uninitialized ? buffer.contents.byteSize() : 0, 0);
}

UnwrittenCheck::Flags* UnwrittenCheck::flagsOf(const CheckedAccess& access, Group& group)
{
    if (access.space == oclgrind::AddrSpaceLocal)
        return &group.local.try_emplace(access.base, access.memory.getBuffer(access.base)->size, 0).first->second;
    return access.buffer != nullptr ? &m_buffers[access.buffer->memory] : nullptr;
}

void UnwrittenCheck::check(const CheckedAccess& access, Group& group, Flags* privateFlags)
{
    Flags* all = access.space == oclgrind::AddrSpacePrivate ? privateFlags : flagsOf(access, group);
    std::span<std::uint8_t> flags;
    if (all != nullptr && access.offset() + access.size <= all->size())
        flags = {all->data() + access.offset(), access.size};
    if (llvm::isa<llvm::MemTransferInst>(access.site.instruction))
        return copy(access, flags, group.copied);

    // An async copy moves whole elements, padding included.
    if (access.reads && (access.item != nullptr || std::ranges::none_of(flags, isSet)))
        if (const auto gap = std::ranges::find_if_not(flags, isSet); gap != flags.end())
            report(access, gap - flags.begin());
    if (access.writes)
        for (std::uint8_t& flag : flags)
            setFlag(flag, 1);
}

void UnwrittenCheck::copy(const CheckedAccess& access, std::span<std::uint8_t> flags, Flags& copied)
{
    if (access.reads) {
        copied.clear();
        if (!flags.empty() && std::ranges::none_of(flags, isSet))
            report(access, 0);
        else
            std::ranges::transform(flags, std::back_inserter(copied), isSet);
        return;
    }
    copied.resize(access.size, 1);
    for (std::size_t byte = 0; byte < flags.size(); ++byte)
        setFlag(flags[byte], copied[byte]);

    const llvm::Value* target = llvm::cast<llvm::MemTransferInst>(access.site.instruction)->getRawDest();
    if (const auto* cast = llvm::dyn_cast<llvm::BitCastOperator>(target))
        target = cast->getOperand(0);
    if (access.buffer != nullptr && hasUnwrittenField(*target->getType()->getPointerElementType(), copied)) {
        const auto describe = [&](const NamedObject& object) -> Ledger::Words {
            return {fmt::format("{} copies a struct with an uninitialised field to {}",
                                nameActor(access.actor, m_ledger.observer()), object.elementAt(access.offset())),
                    "Give every field a value first, or start from '= {0}'."};
        };
        m_ledger.add({.kind = Fault::Kind::Uninitialised, .variant = 1, .site = &access.site, .actor = access.actor},
                     &access, describe);
    }
    copied.clear();
}

void UnwrittenCheck::report(CheckedAccess access, std::size_t byte)
{
    access.address += byte;
    const auto describe = [&](const NamedObject& object) -> Ledger::Words {
        const bool isInPart = access.offset() % object.elementSize != 0;
        return {fmt::format("{} {} {}{}, which is uninitialised", nameActor(access.actor, m_ledger.observer()),
                            access.verb(), isInPart ? "a part of " : "", object.elementAt(access.offset())),
                access.space == oclgrind::AddrSpaceLocal
                    ? "Local memory starts with whatever was there before. Write it first, then wait at a barrier."
                : access.space == oclgrind::AddrSpaceGlobal
                    ? "The experiment leaves this buffer uninitialized, and nothing has written this element yet."
                    : "A variable has no value until it is given one, on every path that leads here."};
    };
    m_ledger.add({.kind = Fault::Kind::Uninitialised, .site = &access.site, .actor = access.actor}, &access, describe);
}

} // namespace clyde
