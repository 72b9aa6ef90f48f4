#pragma once

#include "tracing/checks/checked_access.h"

#include <mutex>

namespace clyde {

/// The barriers that the running work-group has passed.
struct GroupClock {
    std::uint32_t barriers = 0;
    std::uint32_t lastFence = 0; ///< what `barriers` became at the last one that fenced the memory in question
};

/// Enough of the accesses to one allocation to find, for each new access, an earlier one that it races with.
/// Safe from any thread. It takes 20 bytes for every four that are read, and as many for four that are written.
class AccessHistory {
public:
    enum class Kind : std::uint8_t { Write, Atomic, Read, VolatileRead, None };

    struct Mark {
        Actor actor;
        std::uint32_t barriers = 0;
        std::uint32_t site : 28 = 0;
        Kind kind : 4 = Kind::None;
        std::uint32_t value = 0; ///< what a write stored
    };

    /// At most one each of writes, atomics and reads.
    using Rivals = llvm::SmallVector<Mark, 3>;

    explicit AccessHistory(std::uint64_t size);

    Rivals add(const CheckedAccess& access, const GroupClock& clock);

private:
    static constexpr std::uint64_t pageSize = 1024;

    /// Two marks of each kind suffice: a later access races with one of them if it races with any.
    struct Page {
        std::mutex mutex;
        std::uint64_t grain = 4; ///< bytes for each mark; 1 once they have been accessed apart
        std::array<std::array<std::vector<Mark>, 2>, 3> marks;

        void splitGrain();
        void findRivals(std::size_t cell, const Mark& mark, const GroupClock& clock, Rivals& rivals) const;
        void keep(std::size_t cell, const Mark& mark, const GroupClock& clock);
    };

    std::vector<Page> m_pages;
};

} // namespace clyde
