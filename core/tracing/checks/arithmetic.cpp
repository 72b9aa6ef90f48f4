#include "tracing/checks/arithmetic.h"

#include "base/units.h"

namespace clyde {
namespace {

const llvm::Value* componentIndexOf(const llvm::Instruction& subscript)
{
    return subscript.getOperand(subscript.getNumOperands() - 1);
}

unsigned componentCountOf(const llvm::Instruction& subscript)
{
    return llvm::cast<llvm::FixedVectorType>(subscript.getOperand(0)->getType())->getNumElements();
}

} // namespace

bool dividesByZero(const llvm::Instruction& division, const oclgrind::WorkItem& item)
{
    return !division.getType()->isVectorTy() && integerValueOf(*division.getOperand(1), item) == 0;
}

void reportDivisionByZero(const Site& site, Actor actor, Ledger& ledger)
{
    const auto describe = [&](const NamedObject&) -> Ledger::Words {
        return {fmt::format("{} divides an integer by zero", nameActor(actor, ledger.observer())),
                "The result of '/' or '%' may then be anything, and differs between devices. Test the divisor first."};
    };
    ledger.add({.kind = Fault::Kind::Division, .site = &site, .actor = actor}, nullptr, describe);
}

bool hasStrayComponent(const llvm::Instruction& subscript, const oclgrind::WorkItem& item)
{
    return std::uint64_t(integerValueOf(*componentIndexOf(subscript), item)) >= componentCountOf(subscript);
}

void catchStrayComponent(const Site& site, const oclgrind::WorkItem& item, Actor actor, Ledger& ledger)
{
    const llvm::Instruction& subscript = *site.instruction;
    const llvm::Value* index = componentIndexOf(subscript);
    reportComponent(site, actor, llvm::isa<llvm::InsertElementInst>(subscript) ? "writes" : "reads",
                    integerValueOf(*index, item), componentCountOf(subscript), ledger);
    if (llvm::isa<llvm::Instruction>(index))
        item.getOperand(index).setUInt(0);
}

void reportComponent(const Site& site, Actor actor, const char* verb, std::int64_t index, std::uint64_t width,
                     Ledger& ledger)
{
    const auto describe = [&](const NamedObject&) -> Ledger::Words {
        return {fmt::format("{} {} component {} of a vector that has {}", nameActor(actor, ledger.observer()), verb,
                            index, formatCount(width, "component")),
                "Check the index, and the vector's width."};
    };
    ledger.add({.kind = Fault::Kind::Bounds, .site = &site, .actor = actor}, nullptr, describe);
}

} // namespace clyde
