#include "tracing/checks/addresses.h"

#include "base/units.h"
#include "tracing/checks/arithmetic.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

std::int64_t valueOf(const Site::Subscript& subscript, const oclgrind::WorkItem& item)
{
    return integerValueOf(*subscript.index, item);
}

std::string whoDoes(const CheckedAccess& access, const Ledger& ledger)
{
    return fmt::format("{} {}", nameActor(access.actor, ledger.observer()), access.verb());
}

const char* boundsAdvice(const CheckedAccess& access, bool isBelow)
{
    if (access.item == nullptr)
        return "Check the copy's count, which is in elements and not in bytes, and its stride.";
    if (isBelow)
        return "The index is below zero. A stencil that looks at i - 1 needs a test for the edge.";
    if (access.buffer != nullptr)
        return "If the global size is rounded up, the kernel needs a guard such as 'if (i < count)'. Otherwise check "
               "the index, and the buffer's shape.";
    return access.space == oclgrind::AddrSpaceLocal
               ? "Check the index, and that the array is as large as the work-group."
               : "Check the index, and the array's size.";
}

void addBoundsFault(const CheckedAccess& access, bool isBelow, Ledger& ledger, Ledger::Describe describe)
{
    const int variant = int(isBelow) * 2 + int(access.writes);
    ledger.add({.kind = Fault::Kind::Bounds, .variant = variant, .site = &access.site, .actor = access.actor}, &access,
               describe);
}

void reportStray(CheckedAccess access, Ledger& ledger)
{
    const bool isBelow = access.offset() < 0;
    // Of an access that straddles the end, name the first element outside.
    if (!isBelow && access.memory.isAddressValid(access.base))
        access.address = std::max(access.address, access.base + access.memory.getBuffer(access.base)->size);
    addBoundsFault(access, isBelow, ledger, [&](const NamedObject& object) -> Ledger::Words {
        if (access.base == 0)
            return {whoDoes(access, ledger) + " through a null pointer",
                    "Test the pointer before it is used, or give it memory to point at."};
        if (object.name.empty())
            return {whoDoes(access, ledger) + " at an address that belongs to no buffer or variable",
                    "The pointer was never set, outlived its variable, or has a huge index."};
        return {fmt::format("{} {}, but {} has {}", whoDoes(access, ledger), object.elementAt(access.offset()),
                            object.name, object.extent()),
                boundsAdvice(access, isBelow)};
    });
}

void reportSubscript(const CheckedAccess& access, const Site::Subscript& faulty, Ledger& ledger)
{
    const std::int64_t index = valueOf(faulty, *access.item);
    if (faulty.isComponent)
        return reportComponent(access.site, access.actor, access.verb(), index, faulty.extent, ledger);
    addBoundsFault(access, index < 0, ledger, [&](const NamedObject& object) -> Ledger::Words {
        const std::vector<Site::Subscript>& subscripts = access.site.subscripts;

        const char* advice = boundsAdvice(access, index < 0);
        if (access.site.variable == nullptr ||
            !std::ranges::equal(subscripts, object.shape, {}, &Site::Subscript::extent))
            return {fmt::format("{} element {} of an array inside {}, but that array has {}", whoDoes(access, ledger),
                                index, object.name, formatCount(faulty.extent, "element")),
                    "Check the index, and the array's size."};
        std::string element = object.name;
        for (const Site::Subscript& subscript : subscripts)
            element += fmt::format("[{}]", valueOf(subscript, *access.item));
        return {fmt::format("{} {}, but {} has {}", whoDoes(access, ledger), element, object.name, object.extent()),
                advice};
    });
}

} // namespace

bool checkBounds(const CheckedAccess& access, Ledger& ledger)
{
    const bool isInside = access.memory.isAddressValid(access.address, access.size);
    // One row's overrun lands in the next row, and so in the allocation.
    for (const Site::Subscript& subscript : access.site.subscripts) {
        if (std::uint64_t(valueOf(subscript, *access.item)) >= subscript.extent && (isInside || access.site.variable)) {
            reportSubscript(access, subscript, ledger);
            return false;
        }
    }
    const bool isImage = access.buffer != nullptr && ledger.observer().plan().buffers[access.buffer->name].image;
    if (!isInside && !isImage)
        reportStray(access, ledger);
    return isInside;
}

void checkAlignment(const CheckedAccess& access, Ledger& ledger)
{
    const std::uint64_t alignment = access.isAtomic ? access.size : access.site.alignment;
    if ((access.address & (alignment - 1)) == 0)
        return;
    const auto describe = [&](const NamedObject& object) -> Ledger::Words {
        return {fmt::format("{} {} bytes at {}, which is misaligned: its byte offset {} is no multiple of {}",
                            whoDoes(access, ledger), access.size, object.elementAt(access.offset()), access.offset(),
                            alignment),
                "A pointer that is cast to a wider type must be aligned to that type. vloadn and vstoren need only the "
                "alignment of one component."};
    };
    ledger.add({.kind = Fault::Kind::Misaligned, .variant = access.writes, .site = &access.site, .actor = access.actor},
               &access, describe);
}

void checkPermission(const CheckedAccess& access, Ledger& ledger)
{
    const Access allowed = ledger.observer().plan().buffers[access.buffer->name].access;
    if (!(allowed == Access::ReadOnly && access.writes) && !(allowed == Access::WriteOnly && access.reads))
        return;
    const auto describe = [&](const NamedObject& object) -> Ledger::Words {
        return {fmt::format("{} {}, but {} is {}", whoDoes(access, ledger), object.elementAt(access.offset()),
                            object.name, allowed == Access::ReadOnly ? "read-only" : "write-only"),
                "The experiment's 'access' is a promise to the driver, which need not notice a breach. Change the "
                "kernel, or remove that key."};
    };
    ledger.add({.kind = Fault::Kind::Access, .site = &access.site, .actor = access.actor}, &access, describe);
}

void checkPixel(const Site& site, const oclgrind::WorkItem& item, Actor actor, Ledger& ledger)
{
    const auto& call = *llvm::cast<llvm::CallInst>(site.instruction);
    const auto* image = *reinterpret_cast<const oclgrind::Image* const*>(item.getOperand(call.getArgOperand(0)).data);
    const BufferPlan& buffer = ledger.observer().plan().buffers[ledger.observer().bufferAt(image->address)->name];
    const Shape& shape = buffer.contents.shape;
    const oclgrind::TypedValue given = item.getOperand(call.getArgOperand(1));
    llvm::SmallVector<std::int64_t, 3> pixel;
    bool isInside = true;
    for (unsigned axis = 0; axis < std::min<std::size_t>(shape.size(), given.num); ++axis) {
        pixel.push_back(given.getSInt(axis));
        isInside = isInside && std::uint64_t(pixel.back()) < shape[shape.size() - 1 - axis];
    }
    if (isInside)
        return;
    const auto describe = [&](const NamedObject&) -> Ledger::Words {
        return {fmt::format("{} {} pixel ({}) of {}, but {} has {} pixels", nameActor(actor, ledger.observer()),
                            call.getType()->isVoidTy() ? "writes" : "reads", fmt::join(pixel, ", "), buffer.name,
                            buffer.name, formatSizes(Shape(shape.rbegin(), shape.rend()))),
                "Only a read with a sampler may lie outside an image. Compare the coordinates with get_image_dim()."};
    };
    ledger.add({.kind = Fault::Kind::Bounds, .site = &site, .actor = actor}, nullptr, describe);
}

} // namespace clyde
