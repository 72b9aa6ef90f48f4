#pragma once

#include "simulator/machine/launch.h"
#include "simulator/machine/named_object.h"

namespace clyde::sim {

constexpr std::uint32_t localFence = 1;  ///< CLK_LOCAL_MEM_FENCE
constexpr std::uint32_t globalFence = 6; ///< CLK_GLOBAL_MEM_FENCE or CLK_IMAGE_MEM_FENCE

/// A read or write that is about to happen.
struct MemoryEvent {
    const Site& site;
    WorkItem* item = nullptr;     ///< null in an async copy
    std::uint32_t allocation = 0; ///< the one that it is in or near; past the last for a wild pointer
    std::int64_t offset = 0;
    std::uint64_t size = 0;
    std::byte* data = nullptr; ///< null for one that is out of bounds, and so does not happen
    Origin* origins = nullptr;
    const std::byte* stored = nullptr; ///< what it writes, if it does
    bool reads = false;

    bool writes() const { return stored != nullptr; }
    std::uint32_t itemIndex() const { return item != nullptr ? item->index : Actor::wholeGroup; }
    const char* verb() const { return !writes() ? "reads" : site.isAtomic ? "atomically updates" : "writes"; }
};

/// One time that a fault happened.
struct Occurrence {
    /// With these four, the object and the sites' lines decide which occurrences are the same fault.
    Fault::Kind kind = Fault::Kind::Bounds;
    std::uint64_t variant = 0;
    const Site* site = nullptr;
    const Site* otherSite = nullptr;
    /// The lowest priority is the one put into words, and among those the earliest launch and work-item.
    int priority = 0;
    Actor actor;
    Actor otherActor;
    std::uint32_t allocation = 0; ///< 0 for a fault that touches no memory
    std::int64_t offset = 0;
};

struct Words {
    std::string message;
    std::string help;
    std::string otherMessage;
    /// Where an undefined value comes to matter, and how: "decides a branch".
    const Site* useSite = nullptr;
    std::string_view use;
};

/// Refers to a function that words an occurrence. That is called seldom, so it may be slow.
class Describe {
public:
    template <typename Function>
    Describe(const Function& function)
        : m_function(&function), m_call([](const void* held, const NamedObject& object) -> Words {
              return (*static_cast<const Function*>(held))(object);
          })
    {
    }

    Words operator()(const NamedObject& object) const { return m_call(m_function, object); }

private:
    const void* m_function;
    Words (*m_call)(const void*, const NamedObject&);
};

/// Hears what the work-groups on one thread do.
class GroupObserver {
public:
    virtual ~GroupObserver() = default;

    virtual void beginGroup() {}
    virtual void endGroup() {}
    /// For an atomic, which reads before it can say what it does.
    virtual void prepare(const MemoryEvent& /*event*/) {}
    /// For accesses that are out of bounds or misaligned, and all others to watched memory.
    virtual void observe(const MemoryEvent& /*event*/) {}
    virtual void passBarrier(std::uint32_t /*fences*/) {}
    virtual void passSubGroupBarrier(std::uint32_t /*subGroup*/, std::uint32_t /*fences*/) {}
    virtual void passFence(const WorkItem& /*item*/, const Site& /*site*/) {}
    /// `values` has the result, and then the operands.
    virtual void makeNotFinite(const WorkItem& /*item*/, const Site& /*site*/, const std::array<double, 4>& /*values*/)
    {
    }
    virtual void probe(WorkItem& /*item*/, std::size_t /*number*/, Address /*variable*/) {}
    virtual void report(const Occurrence& /*occurrence*/, Describe /*describe*/) {}
};

} // namespace clyde::sim
