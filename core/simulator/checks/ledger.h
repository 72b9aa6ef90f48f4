#pragma once

#include "simulator/machine/group_observer.h"
#include "simulator/machine/launch_observer.h"

#include <mutex>

namespace clyde::sim {

/// Counts the occurrences of each fault, words one of them, and tells the runner. The result does not depend on the
/// order in which they come. Safe from any thread.
class Ledger {
public:
    explicit Ledger(const LaunchObserver& observer) : m_observer(observer) {}

    /// Occurrences belong to this launch from now on.
    void beginLaunch(const KernelLaunch& launch);
    /// Forgets what the present launch has added.
    void restartLaunch();

    void add(const Occurrence& occurrence, Describe describe);
    /// Sends the faults if they have changed.
    void publish();
    FoundFaults faults() const;

private:
    using Line = decltype(Site().line());
    using Key = std::tuple<Fault::Kind, std::uint64_t, Line, Line, std::uint64_t>;
    using Rank = std::tuple<int, std::uint64_t, Actor, Actor>;

    struct Entry {
        Fault fault;
        Rank rank;
        NamedObject object;
        std::int64_t lowest = 0; ///< offsets
        std::int64_t highest = 0;
    };

    std::uint64_t identityOf(std::uint32_t allocation);
    void putIntoWords(Entry& entry, const Occurrence& occurrence, Describe describe) const;
    void send();

    const LaunchObserver& m_observer;
    const KernelLaunch* m_launch = nullptr;
    std::mutex m_mutex;
    std::map<Key, Entry> m_entries;
    std::optional<std::map<Key, Entry>> m_entriesBeforeLaunch; ///< kept once the launch adds something
    std::vector<std::uint64_t> m_identities;
    bool m_hasChanged = false;
};

} // namespace clyde::sim
