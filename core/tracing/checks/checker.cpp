#include "tracing/checks/checker.h"

#include "tracing/checks/addresses.h"
#include "tracing/checks/arithmetic.h"
#include "tracing/checks/barrier_paths.h"
#include "tracing/checks/divergence.h"
#include "tracing/checks/races.h"
#include "tracing/checks/unwritten.h"
#include "tracing/internals.h"

namespace clyde {
namespace {

constexpr std::uint32_t branchesBetweenReleases = 512;

struct PrivateVariable {
    const llvm::Value* declaration = nullptr;
    UnwrittenCheck::Flags written; ///< empty for one that came filled
};

struct AsyncCopy {
    const Site* site = nullptr;
    std::array<std::pair<unsigned, std::size_t>, 2> ends; ///< the space and allocation of its target and its source
};

struct BarrierArrival {
    const Site* site = nullptr;
    std::size_t path = 0;
    Actor actor;
};

/// What is known of the work-group that one of Oclgrind's threads is running.
struct RunningGroup {
    std::uint32_t number = 0;
    oclgrind::Size3 size;
    std::vector<std::vector<PrivateVariable>> variables; ///< by work-item and allocation
    std::vector<AsyncCopy> copies;                       ///< the latest last
    std::vector<std::uint32_t> branches;                 ///< that each work-item has taken
    std::vector<BarrierPaths::Passes> passes;            ///< by work-item
    std::optional<BarrierArrival> firstAtBarrier;
    RaceCheck::Group races;
    UnwrittenCheck::Group unwritten;
};

thread_local RunningGroup runningGroup;

/// Turns Oclgrind's callbacks into CheckedAccess, and hands each to the checks.
class Checker : public Observer {
public:
    Checker(oclgrind::Context& context, const ObservedRun& run, const CheckObservation& wanted)
        : Observer(context, run), m_wanted(wanted), m_ledger(*this), m_unwritten(m_ledger, !wanted.groups)
    {
    }

    void finish() override { m_ledger.publish(); }

    void kernelBegin(const oclgrind::KernelInvocation* invocation) override
    {
        Observer::kernelBegin(invocation);
        if (!m_sites) {
            m_sites.emplace(*invocation->getKernel()->getFunction()->getParent());
            m_paths.emplace(*invocation->getKernel()->getFunction()->getParent());
            m_races.emplace(*m_sites, m_ledger);
        }
        m_races->beginLaunch();
        // Faults gather at both ends of a range.
        std::vector<oclgrind::Size3>& groups = groupsToRun(*invocation);
        if (m_wanted.groups && *m_wanted.groups < groups.size()) {
            const auto kept = std::ptrdiff_t(*m_wanted.groups);
            groups.erase(groups.begin() + (kept + 1) / 2, groups.end() - kept / 2);
        }
    }

    void workGroupBegin(const oclgrind::WorkGroup* group) override
    {
        const oclgrind::Size3 size = invocation().getLocalSize();
        auto variables = std::move(runningGroup.variables);
        variables.resize(size.x * size.y * size.z);
        runningGroup = {std::uint32_t(flatten(group->getGroupID(), invocation().getNumGroups())), size,
                        std::move(variables)};
        runningGroup.branches.resize(runningGroup.variables.size());
        runningGroup.passes.resize(runningGroup.variables.size(), BarrierPaths::Passes(m_paths->loopCount()));
    }

    void workGroupBarrier(const oclgrind::WorkGroup* /*group*/, std::uint32_t fences) override
    {
        runningGroup.races.passBarrier(fences);
        runningGroup.firstAtBarrier.reset();
    }

    void instructionExecuted(const oclgrind::WorkItem* item, const llvm::Instruction* instruction,
                             const oclgrind::TypedValue& result) override
    {
        if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(instruction))
            declare(*item, *variable, result.getPointer(), oclgrind::getTypeSize(variable->getAllocatedType()));
        else if (const auto* declaration = llvm::dyn_cast<llvm::DbgDeclareInst>(instruction))
            forgetValue(*item, *declaration);
        else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(instruction))
            noteCall(*item, *call);
        else if (llvm::isa<llvm::BranchInst>(instruction))
            noteBranch(*item, instruction);
        else if (instruction->isIntDivRem() && dividesByZero(*instruction, *item))
            reportDivisionByZero(m_sites->of(instruction), actorOf(item), m_ledger);
        else if (subscriptsVector(*instruction))
            checkComponent(*item, *instruction);

        // A stray index is best caught before the simulator uses it. After a call or a phi, it may not be known yet.
        const llvm::Instruction* next = instruction->getNextNode();
        if (next != nullptr && subscriptsVector(*next) && !llvm::isa<llvm::CallInst, llvm::PHINode>(instruction) &&
            llvm::isa<llvm::Instruction>(next->getOperand(next->getNumOperands() - 1)))
            checkComponent(*item, *next);
    }

    void memoryLoad(const oclgrind::Memory* memory, const oclgrind::WorkItem* item, std::size_t address,
                    std::size_t size) override
    {
        check({*memory, siteOf(*item), item, actorOf(item), address, size, true});
    }

    void memoryStore(const oclgrind::Memory* memory, const oclgrind::WorkItem* item, std::size_t address,
                     std::size_t size, const std::uint8_t* data) override
    {
        check({*memory, siteOf(*item), item, actorOf(item), address, size, false, true, false, data});
    }

    void memoryAtomicLoad(const oclgrind::Memory* memory, const oclgrind::WorkItem* item, oclgrind::AtomicOp operation,
                          std::size_t address, std::size_t size) override
    {
        check({*memory, siteOf(*item), item, actorOf(item), address, size, operation != oclgrind::AtomicXchg, true,
               true});
    }

    void memoryLoad(const oclgrind::Memory* memory, const oclgrind::WorkGroup* /*group*/, std::size_t address,
                    std::size_t size) override
    {
        check({*memory, copyThatTouches(*memory, address, 1), nullptr, actorOf(nullptr), address, size, true});
    }

    void memoryStore(const oclgrind::Memory* memory, const oclgrind::WorkGroup* /*group*/, std::size_t address,
                     std::size_t size, const std::uint8_t* data) override
    {
        check({*memory, copyThatTouches(*memory, address, 0), nullptr, actorOf(nullptr), address, size, false, true,
               false, data});
    }

    void log(oclgrind::MessageType type, const char* message) override
    {
        Observer::log(type, message);
        if (!std::string_view(message).starts_with("Work-") && !std::string_view(message).starts_with("Invalid wait"))
            return;
        const oclgrind::WorkGroup& group = *invocation().getCurrentWorkGroup();
        const oclgrind::WorkItem* item = invocation().getCurrentWorkItem();
        const GroupMoment moment{group, actorOf(item), item ? &siteOf(*item) : nullptr,
                                 group.hasBarrier() ? &m_sites->of(group.getCurrentBarrier()) : nullptr,
                                 runningGroup.copies.empty() ? nullptr : runningGroup.copies.back().site};
        checkGroupMessage(message, moment, m_ledger);
    }

private:
    void progressed() override { m_ledger.publish(); }

    static std::size_t flatten(const oclgrind::Size3& id, const oclgrind::Size3& size)
    {
        return id.x + size.x * (id.y + size.y * id.z);
    }

    static Actor actorOf(const oclgrind::WorkItem* item)
    {
        const RunningGroup& group = runningGroup;
        return {group.number, item ? std::uint16_t(flatten(item->getLocalID(), group.size)) : Actor::wholeGroup};
    }

    const Site& siteOf(const oclgrind::WorkItem& item) const { return m_sites->of(item.getCurrentInstruction()); }

    static void declare(const oclgrind::WorkItem& item, const llvm::Value& declaration, std::size_t address,
                        std::size_t unwrittenSize)
    {
        std::vector<PrivateVariable>& variables = runningGroup.variables[actorOf(&item).item];
        const std::size_t number = item.getPrivateMemory()->extractBuffer(address);
        variables.resize(std::max(variables.size(), number + 1));
        variables[number].declaration = &declaration;
        variables[number].written.assign(unwrittenSize, 0);
    }

    /// A variable in a loop has no value at the start of each pass. Parameters are declared after they get theirs.
    static void forgetValue(const oclgrind::WorkItem& item, const llvm::DbgDeclareInst& declaration)
    {
        const auto* variable = llvm::dyn_cast_or_null<llvm::AllocaInst>(declaration.getAddress());
        if (variable != nullptr && !declaration.getVariable()->isParameter())
            declare(item, *variable, item.getOperand(variable).getPointer(),
                    oclgrind::getTypeSize(variable->getAllocatedType()));
    }

    void noteBranch(const oclgrind::WorkItem& item, const llvm::Instruction* branch) const
    {
        const std::uint16_t number = actorOf(&item).item;
        m_paths->noteBranch(branch, runningGroup.passes[number]);
        if (++runningGroup.branches[number] % branchesBetweenReleases == 0)
            releaseOldResults(item);
    }

    void checkComponent(const oclgrind::WorkItem& item, const llvm::Instruction& subscript)
    {
        if (hasStrayComponent(subscript, item))
            catchStrayComponent(m_sites->of(&subscript), item, actorOf(&item), m_ledger);
    }

    /// Oclgrind itself notices work-items at different barriers, but not those that reach one by different ways.
    void noteBarrier(const oclgrind::WorkItem& item, const Site& site)
    {
        const Actor actor = actorOf(&item);
        const std::size_t path = m_paths->pathOf(item, site.instruction, runningGroup.passes[actor.item]);
        std::optional<BarrierArrival>& first = runningGroup.firstAtBarrier;
        if (!first)
            first = {&site, path, actor};
        else if (first->site == &site && first->path != path)
            reportOtherPath(site, actor, first->actor, m_ledger);
    }

    void noteCall(const oclgrind::WorkItem& item, const llvm::CallInst& call)
    {
        const llvm::Function* function = call.getCalledFunction();
        if (function == nullptr || function->isIntrinsic())
            return;
        const Site& site = m_sites->of(&call);
        if (!function->isDeclaration()) {
            for (const llvm::Argument& parameter : function->args())
                if (parameter.hasByValAttr())
                    declare(item, parameter, item.getOperand(&parameter).getPointer(), 0);
        } else if (BarrierPaths::isBarrier(*function)) {
            noteBarrier(item, site);
        } else if (site.needsPixelInside) {
            checkPixel(site, item, actorOf(&item), m_ledger);
        } else if (site.isAsyncCopy) {
            const auto end = [&](unsigned position) {
                const llvm::Value* pointer = call.getArgOperand(position);
                return std::pair(pointer->getType()->getPointerAddressSpace(),
                                 allocationNear(*m_context->getGlobalMemory(), item.getOperand(pointer).getPointer()));
            };
            std::erase_if(runningGroup.copies, [&site](const AsyncCopy& copy) { return copy.site == &site; });
            runningGroup.copies.push_back({&site, {end(0), end(1)}});
        }
    }

    /// Oclgrind carries a copy out when it is waited for, and does not say which one it is at.
    static const Site& copyThatTouches(const oclgrind::Memory& memory, std::size_t address, std::size_t end)
    {
        const std::pair wanted(memory.getAddressSpace(), allocationNear(memory, address));
        const std::vector<AsyncCopy>& copies = runningGroup.copies;
        const auto found = std::find_if(copies.rbegin(), copies.rend(),
                                        [&](const AsyncCopy& copy) { return copy.ends[end] == wanted; });
        return *(found == copies.rend() ? copies.back() : *found).site;
    }

    void check(CheckedAccess access)
    {
        access.space = access.memory.getAddressSpace();
        access.base = allocationNear(access.memory, access.address);
        UnwrittenCheck::Flags* privateFlags = nullptr;
        if (access.space == oclgrind::AddrSpaceGlobal)
            access.buffer = bufferAt(access.address);
        else if (access.space == oclgrind::AddrSpacePrivate)
            privateFlags = findPrivateVariable(access);

        if (!checkBounds(access, m_ledger))
            return;
        checkAlignment(access, m_ledger);
        const Site& site = access.site;
        if (site.lanes == Site::allLanes)
            return checkContents(access, privateFlags);
        // Each run of neighbouring components is an access of its own.
        std::uint32_t lanes = site.lanes & ((1U << access.size / site.laneSize) - 1);
        while (lanes != 0) {
            const int first = std::countr_zero(lanes);
            const int count = std::countr_one(lanes >> first);
            lanes &= ~0U << (first + count);
            CheckedAccess part = access;
            part.address += first * site.laneSize;
            part.size = count * site.laneSize;
            part.stored = access.stored ? access.stored + first * site.laneSize : nullptr;
            checkContents(part, privateFlags);
        }
    }

    static UnwrittenCheck::Flags* findPrivateVariable(CheckedAccess& access)
    {
        // Private allocations lie close together, so a wild index can land in another.
        if (access.site.variable != nullptr && !access.site.subscripts.empty())
            access.base = access.item->getOperand(access.site.variable).getPointer();
        std::vector<PrivateVariable>& variables = runningGroup.variables[access.actor.item];
        const std::size_t number = access.memory.extractBuffer(access.base);
        const bool isDeclared = number < variables.size() && variables[number].declaration != nullptr;
        access.privateVariable = isDeclared ? variables[number].declaration : access.site.variable;
        return isDeclared ? &variables[number].written : nullptr;
    }

    void checkContents(const CheckedAccess& access, UnwrittenCheck::Flags* privateFlags)
    {
        if (access.buffer != nullptr)
            checkPermission(access, m_ledger);
        if (access.space != oclgrind::AddrSpacePrivate)
            m_races->check(access, runningGroup.races);
        m_unwritten.check(access, runningGroup.unwritten, privateFlags);
    }

    CheckObservation m_wanted;
    Ledger m_ledger;
    UnwrittenCheck m_unwritten;
    std::optional<Sites> m_sites; ///< these three wait for the first kernel, which brings the program
    std::optional<BarrierPaths> m_paths;
    std::optional<RaceCheck> m_races;
};

} // namespace

std::unique_ptr<Observer> makeChecker(oclgrind::Context& context, const ObservedRun& run, const CheckObservation& check)
{
    return std::make_unique<Checker>(context, run, check);
}

} // namespace clyde
