#include "tracing/recording/kernel_facts.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace clyde {
namespace {

/// "vload4" from "_Z6vload4mPU3AS1Kf".
llvm::StringRef unmangledStart(const llvm::Function& function)
{
    llvm::StringRef name = function.getName();
    return name.consume_front("_Z") ? name.ltrim("0123456789") : name;
}

/// Follows a pointer through arithmetic, variables and calls.
class PointerFollower {
public:
    PointerUse follow(const llvm::Argument& parameter)
    {
        m_pointers.insert(&parameter);
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way
        for (std::size_t index = 0; index < m_pointers.size(); ++index)
            for (const llvm::Use& use : m_pointers[index]->uses())
                consider(use);
        return m_use;
    }

private:
    void consider(const llvm::Use& use)
    {
        const llvm::User* user = use.getUser();
        const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
        if (llvm::isa<llvm::GetElementPtrInst, llvm::BitCastInst, llvm::PHINode, llvm::SelectInst>(user))
            m_pointers.insert(user);
        else if (llvm::isa<llvm::LoadInst>(user))
            m_use.mayRead = true;
        else if (store != nullptr && use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex())
            m_use.mayWrite = true;
        else if (store != nullptr)
            considerVariable(*store->getPointerOperand());
        else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(user); call && call->getCalledFunction())
            considerCall(*call->getCalledFunction(), use.getOperandNo());
        else if (!llvm::isa<llvm::ICmpInst>(user))
            loseTrack();
    }

    void considerVariable(const llvm::Value& variable)
    {
        if (!llvm::isa<llvm::AllocaInst>(variable))
            return loseTrack();
        for (const llvm::User* user : variable.users()) {
            const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
            if (llvm::isa<llvm::LoadInst>(user))
                m_pointers.insert(user);
            else if (store == nullptr || store->getValueOperand() == &variable)
                loseTrack();
        }
    }

    void considerCall(const llvm::Function& function, unsigned position)
    {
        const llvm::StringRef name = unmangledStart(function);
        const bool copies = name.startswith("async_work_group") || name.startswith("llvm.memcpy");
        if (!function.isDeclaration())
            m_pointers.insert(function.getArg(position));
        else if (name.startswith("vload") || name.startswith("read_image") || (copies && position == 1))
            m_use.mayRead = true;
        else if (name.startswith("vstore") || name.startswith("write_image") || copies)
            m_use.mayWrite = true;
        else if (!name.startswith("get_image") && !name.startswith("prefetch"))
            loseTrack();
    }

    void loseTrack() { m_use = {true, true}; }

    llvm::SetVector<const llvm::Value*> m_pointers;
    PointerUse m_use;
};

bool mayBeGlobal(const llvm::Value& pointer)
{
    const llvm::Type* type = pointer.getType();
    return type->isPointerTy() && type->getPointerAddressSpace() != oclgrind::AddrSpaceLocal &&
           type->getPointerAddressSpace() != oclgrind::AddrSpacePrivate;
}

} // namespace

PointerUse findPointerUse(const llvm::Argument& parameter)
{
    return PointerFollower().follow(parameter);
}

bool groupsMayCommunicate(const llvm::Function& kernel)
{
    llvm::SetVector<const llvm::Function*> functions;
    functions.insert(&kernel);
    for (std::size_t index = 0; index < functions.size(); ++index)
        for (const llvm::Instruction& instruction : llvm::instructions(functions[index])) {
            const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
            if (load != nullptr && load->isVolatile() && mayBeGlobal(*load->getPointerOperand()))
                return true;
            const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
            const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
            if (callee == nullptr)
                continue;
            functions.insert(callee);
            if (callee->isDeclaration() && unmangledStart(*callee).startswith("atom") && call->arg_size() > 0 &&
                mayBeGlobal(*call->getArgOperand(0)))
                return true;
        }
    return false;
}

} // namespace clyde
