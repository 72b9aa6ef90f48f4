#pragma once

#include "simulator/machine/site.h"
#include "simulator/machine/work_item.h"

namespace clyde::sim {

class Worker;

/// The async copies of one work-group. Each is carried out when the group has waited for it.
class AsyncCopies {
public:
    struct Copy {
        const Site* site = nullptr;
        Address to = 0;
        Address from = 0;
        std::uint64_t count = 0; ///< these three are in elements
        std::uint64_t toStride = 1;
        std::uint64_t fromStride = 1;

        bool operator==(const Copy&) const = default;
    };

    explicit AsyncCopies(Worker& worker) : m_worker(worker) {}

    /// Returns its event, which is `event` unless that is 0.
    std::uint64_t start(const WorkItem& item, const Copy& copy, std::uint64_t event);
    void await(const WorkItem& item, const Site& site, std::uint64_t event);
    /// For when the group meets at a barrier.
    void finishAwaited();
    void endGroup();

private:
    struct Pending {
        Copy copy;
        std::uint64_t event = 0;
        std::vector<bool> isMadeBy;
        bool isAwaited = false;
    };

    void carryOut(const Pending& pending);
    /// `text` has a place for the work-item's name, or for the group's if `item` is absent.
    void report(int variant, const Site& site, const WorkItem* item, const char* text);

    Worker& m_worker;
    std::vector<Pending> m_pending;
    std::uint64_t m_lastEvent = 0;
};

} // namespace clyde::sim
