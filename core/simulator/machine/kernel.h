#pragma once

#include "device/kernel_info.h"
#include "simulator/machine/site.h"
#include "simulator/machine/work_item.h"

#include <atomic>
#include <chrono>
#include <functional>

namespace clyde::sim {

/// What a kernel's code could do to an allocation on any input. Where that is unclear, the answer is yes.
struct MemoryUse {
    bool mayRead = false;
    bool mayWrite = false;
    bool mayUpdateAtomically = false;
    std::uint32_t grain = 4; ///< every access covers whole, aligned pieces of this many bytes

    bool mayChange() const { return mayWrite || mayUpdateAtomically; }
    void add(const MemoryUse& other)
    {
        *this = {mayRead || other.mayRead, mayWrite || other.mayWrite, mayUpdateAtomically || other.mayUpdateAtomically,
                 std::min(grain, other.grain)};
    }
};

/// A variable, or what a parameter points to. Its position in Kernel::allocations is the top of its addresses.
struct Allocation {
    std::string name; ///< empty for the compiler's own tables and strings
    AddressSpace space = AddressSpace::Private;
    std::uint64_t size = 0; ///< unless a pointer parameter's argument decides
    ElementType type = {.name = "void", .scalar = Scalar::UChar, .size = 1, .alignment = 1};
    std::vector<std::uint64_t> extents;
    std::optional<std::size_t> parameter; ///< its position, for what a parameter points to
    std::uint64_t frameOffset = 0;        ///< of a private variable, within its work-item's memory
    std::byte* data = nullptr;            ///< of a variable that the program holds
    bool isUsed = true;                   ///< by this kernel
    MemoryUse use;
};

/// How much the compiled code tells the machine.
enum class Instrumentation {
    Addresses, ///< every access, which is what keeps a kernel inside its own memory
    Values,    ///< also which values are undefined, and the other rules of the language
    Steps,     ///< every access, line, call and variable
    Costs,     ///< every access and block
};

/// A kernel compiled for the machine.
struct Kernel {
    /// `arguments` has an ArgumentSlot for each parameter.
    using Entry = void (*)(WorkItem& item, const GroupShape& group, const void* arguments);

    std::string name;
    Instrumentation instrumentation = Instrumentation::Addresses;
    std::vector<Site> sites;                 ///< the first stands for none
    std::vector<Allocation> allocations;     ///< the first is what a null pointer points to
    std::vector<std::uint32_t> siteOfOrigin; ///< from firstRuleOrigin on
    std::uint64_t frameSize = 0;             ///< the private variables of one work-item
    std::uint64_t stackSize = 0;
    std::uint32_t subGroupSize = 1;
    bool waits = false;                ///< work-items wait for each other, so each needs a stack
    bool synchronises = false;         ///< something besides barriers can put accesses in order
    bool groupsMayCommunicate = false; ///< what a group does can depend on the groups before it, without a race
    bool prints = false;

    /// Quickly compiled code at first. optimise() replaces it with faster code that does the same.
    std::atomic<Entry> entry = nullptr;
    std::function<void()> optimise; ///< safe from any thread, and any number of times
    std::chrono::nanoseconds compileTime{};

    // What earlier launches have shown.
    std::chrono::nanoseconds timeRun{};
    std::optional<std::chrono::nanoseconds> lastLaunchTime;
    bool groupsOverlap = false;

    /// Whether a group may see what earlier groups wrote, without a race.
    bool groupsShareMemory() const
    {
        return groupsMayCommunicate || std::ranges::any_of(allocations, [](const Allocation& allocation) {
                   return allocation.space == AddressSpace::Global && allocation.use.mayUpdateAtomically;
               });
    }
};

} // namespace clyde::sim
