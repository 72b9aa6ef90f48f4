#pragma once

#include "simulator/recording/item_recorder.h"
#include "simulator/recording/value_flow.h"

namespace clyde::sim {

/// Hands what the work-items of a group do to their recorders.
class GroupRecorder : public StepObserver {
public:
    /// Groups before `firstGroup` only run. `favouredItem` goes on even after its group has used up what a trace may
    /// hold. `recorded` gets each group's trace, which the next one then reuses.
    GroupRecorder(const LaunchObserver& observer, Worker& worker, std::uint64_t firstGroup, std::uint32_t favouredItem,
                  std::function<void(GroupTrace& trace)> recorded);

    /// Call before the first group, for traces that say which reads fed each write.
    void followValues() { m_followsValues = true; }

    void beginGroup() override;
    void endGroup() override;
    void observe(const MemoryEvent& event) override;
    void passBarrier(std::uint32_t fences) override;
    void probe(WorkItem& item, std::size_t number, Address variable) override;

private:
    bool isRecording() const { return !m_recorders.empty(); }
    bool isGroupOverLimit() const { return m_workOfGroup > mostEventsOfGroup * instructionsPerEvent; }

    std::uint64_t m_firstGroup;
    std::uint32_t m_favouredItem;
    std::function<void(GroupTrace&)> m_recorded;
    GroupTrace m_trace;
    CodeMap m_code;
    std::vector<ItemRecorder> m_recorders;
    std::vector<std::uint64_t> m_workOfItem;
    std::uint64_t m_workOfGroup = 0;
    bool m_mustEnd = false;
    bool m_followsValues = false;
    std::optional<ValueFlow> m_flow;
};

} // namespace clyde::sim
