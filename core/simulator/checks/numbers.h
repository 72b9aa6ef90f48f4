#pragma once

#include "simulator/machine/launch_observer.h"
#include "simulator/machine/worker.h"

namespace clyde::sim {

/// Finds the operation that made each NaN and infinity that reaches a buffer. Those that are thrown away do no harm.
class NumberCheck {
public:
    NumberCheck(Worker& worker, const LaunchObserver& observer);

    void beginGroup() { m_makings.clear(); }
    void addMaking(const WorkItem& item, const Site& site, const std::array<double, 4>& values);
    /// For a write inside its allocation.
    void check(const MemoryEvent& write);

    struct Making {
        const Site* site = nullptr;
        std::uint32_t item = 0;
        std::array<double, 4> values{}; ///< the result, and then the operands
    };

private:
    /// The newest that a work-item made, or else another of its group. `site` is 0 for any.
    const Making* find(std::uint32_t item, bool isNan, std::uint32_t site) const;
    void report(const MemoryEvent& write, std::int64_t offset, const Making& making) const;

    Worker& m_worker;
    const LaunchObserver& m_observer;
    std::vector<std::pair<std::uint64_t, std::vector<Column>>>
        m_layouts; ///< by allocation: an element's size, its floats
    /// By whether it is a NaN, its site or 0, and its work-item or the whole group.
    std::map<std::tuple<bool, std::uint32_t, std::uint32_t>, Making> m_makings;
};

} // namespace clyde::sim
