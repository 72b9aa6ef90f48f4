#include "simulator/recording/group_recorder.h"

namespace clyde::sim {

GroupRecorder::GroupRecorder(const LaunchObserver& observer, Worker& worker, std::uint64_t firstGroup,
                             std::uint32_t favouredItem, std::function<void(GroupTrace&)> recorded)
    : StepObserver(observer, worker), m_firstGroup(firstGroup), m_favouredItem(favouredItem),
      m_recorded(std::move(recorded)), m_trace{worker.launch().range}, m_code(observer, worker.launch(), m_trace)
{
}

void GroupRecorder::beginGroup()
{
    StepObserver::beginGroup();
    if (worker().group() < m_firstGroup)
        return;
    for (Memory& memory : worker().memories())
        memory.isWatched = true;
    m_trace.group = idAt(m_trace.launch.groupCounts(), worker().group());
    m_trace.intervalStarts = {0};
    m_trace.accesses.clear();
    m_trace.decisions.clear();
    m_trace.data.clear();
    m_trace.items.resize(worker().itemCount());
    m_workOfItem.assign(worker().itemCount(), 0);
    m_workOfGroup = 0;
    m_mustEnd = false;
    if (m_followsValues)
        m_flow.emplace(observer(), worker(), m_trace);
    for (std::uint32_t index = 0; index < worker().itemCount(); ++index)
        m_recorders.emplace_back(m_trace, m_code, index);
}

void GroupRecorder::endGroup()
{
    if (isRecording())
        m_recorded(m_trace);
    m_recorders.clear();
}

void GroupRecorder::passBarrier(std::uint32_t /*fences*/)
{
    if (!isRecording())
        return;
    m_trace.intervalStarts.push_back(static_cast<std::uint32_t>(m_trace.accesses.size()));
    std::ranges::for_each(m_recorders, &ItemRecorder::passBarrier);
    m_mustEnd = m_trace.isCut(); // what a halted work-item would have written is missing
}

void GroupRecorder::probe(WorkItem& item, std::size_t number, Address variable)
{
    if (!isRecording())
        return StepObserver::probe(item, number, variable);
    ItemRecorder& recorder = m_recorders[item.index];
    recorder.pass(probeNumbered(number), variable);
    if (m_flow)
        m_flow->pass(item.index, probeNumbered(number));
    const std::uint64_t work = recorder.takeWork();
    m_workOfGroup += work;
    m_workOfItem[item.index] += work;
    const bool isOverLimit = m_mustEnd || m_workOfItem[item.index] > mostEventsOfItem * instructionsPerEvent ||
                             (item.index != m_favouredItem && isGroupOverLimit());
    if (isOverLimit && !m_trace.items[item.index].stops.empty()) {
        m_trace.items[item.index].isCut = true;
        worker().halt(item);
    }
}

void GroupRecorder::observe(const MemoryEvent& event)
{
    if (!isRecording())
        return;
    const std::span memories = worker().memories();
    const std::size_t before = m_trace.accesses.size();
    if (event.item == nullptr) {
        m_workOfGroup += m_recorders.front().takeWork();
        if (isGroupOverLimit())
            m_trace.items.front().isCut = true;
        else
            m_recorders.front().addAccess(event);
    } else if (event.allocation >= memories.size() || memories[event.allocation].frameMask == 0) {
        m_recorders[event.item->index].addAccess(event);
    } else if (event.writes() && event.data != nullptr) {
        m_recorders[event.item->index].addPrivateWrite(event);
    }
    if (m_flow && event.item == nullptr)
        m_flow->addCopy(event);
    else if (m_flow)
        m_flow->addAccess(event, m_trace.accesses.size() > before ? &m_trace.accesses.back() : nullptr);
}

} // namespace clyde::sim
