#pragma once

#include "simulator/checks/mark.h"
#include "system/bytes.h"

namespace clyde::sim {

/// Enough of the accesses to one allocation to find, for each new access, an earlier one that it races with.
/// Copies share it. It takes memory only where it is used: eight bytes for each mark.
struct AccessHistory {
    /// A failed compare-and-swap, like an atomic load, is a read.
    enum Kind : std::uint8_t { Write, Update, Read };

    /// Two marks of each kind suffice: a later access races with one of them if it races with any.
    /// Each is indexed by cell. Both are null for a kind of access that the kernel does not make.
    struct Shelf {
        Mark* first = nullptr;
        Mark* second = nullptr;
    };

    AccessHistory() = default;
    /// Throws std::runtime_error if there is no memory for it.
    AccessHistory(std::uint64_t size, const MemoryUse& use, bool isLocal);

    std::array<Shelf, 3> shelves;
    std::uint32_t cellShift = 0;
    bool isLocal = false;
    bool isKept = false;
    std::vector<Bytes> storage;
};

} // namespace clyde::sim
