#pragma once

#include "tracing/checks/naming.h"

#include <mutex>

namespace clyde {

/// Counts the occurrences of each fault, words one of them, and tells the runner. Safe from any thread.
class Ledger {
public:
    struct Occurrence {
        /// With these three, the object and the sites' lines decide which occurrences are the same fault.
        Fault::Kind kind = Fault::Kind::Bounds;
        int variant = 0;
        const Site* site = nullptr;
        const Site* otherSite = nullptr;
        /// The lowest priority is the one put into words, and among those the earliest launch and work-item.
        int priority = 0;
        Actor actor;
        Actor otherActor;
    };

    struct Words {
        std::string message;
        std::string help;
        std::string otherMessage;
    };

    /// Called seldom, so it may be slow.
    using Describe = llvm::function_ref<Words(const NamedObject& object)>;

    explicit Ledger(const Observer& observer) : m_observer(observer) {}

    /// `access` is null for a fault that touches no memory.
    void add(const Occurrence& occurrence, const CheckedAccess* access, Describe describe);
    /// Sends the faults if they have changed.
    void publish();

    const Observer& observer() const { return m_observer; }

private:
    using Key = std::tuple<Fault::Kind, int, std::uint32_t, std::uint32_t, unsigned, std::size_t>;
    using Rank = std::tuple<int, std::uint64_t, Actor, Actor>;

    struct Entry {
        Fault fault;
        Rank rank;
        NamedObject object;
        std::int64_t lowest = 0; ///< offsets
        std::int64_t highest = 0;
    };

    void putIntoWords(Entry& entry, const Occurrence& occurrence, Describe describe) const;
    void send();

    const Observer& m_observer;
    std::mutex m_mutex;
    std::map<Key, Entry> m_entries;
    bool m_hasMore = false;
    bool m_hasChanged = false;
};

} // namespace clyde
