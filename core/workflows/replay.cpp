#include "workflows/replay.h"

#include "plan/launches.h"

namespace clyde {
namespace {

constexpr std::uint64_t launchesBetweenCheckpoints = 32;

} // namespace

ExecuteRequest requestFromState(const Plan& plan, const MemoryState& state, std::uint64_t first, std::uint64_t end)
{
    ExecuteRequest request{
        .plan = plan, .wantedData = std::vector(plan.buffers.size(), false), .firstLaunch = first, .endLaunch = end};
    request.plan.checks.clear();
    for (std::size_t memory = 0; memory < state.size(); ++memory) {
        BufferPlan& buffer = request.plan.buffers[memory];
        buffer.contents = state[memory];
        buffer.formulas.clear();
        buffer.uninitialized = false;
    }
    return request;
}

Outcome<MemoryState> Replay::stateAfter(std::uint64_t launches, Timeout timeout)
{
    if (m_states.empty()) {
        MemoryState declared;
        for (const BufferPlan& buffer : m_plan->buffers)
            declared.push_back(buffer.contents);
        if (std::ranges::any_of(m_plan->buffers, [](const BufferPlan& buffer) { return !buffer.formulas.empty(); }))
            declared = CLYDE_TRY(run({}, 0, 0, timeout));
        m_states[0] = std::move(declared);
    }
    m_states.erase(m_states.upper_bound(launches), m_states.end());
    for (const std::uint64_t end : {launches - launches % launchesBetweenCheckpoints, launches})
        if (const auto& [first, state] = *m_states.rbegin(); first < end) {
            MemoryState later = CLYDE_TRY(run(state, first, end, timeout));
            m_states[end] = std::move(later);
        }
    return m_states[launches];
}

Outcome<MemoryState> Replay::applyLaunch(const MemoryState& state, std::uint64_t number, Timeout timeout)
{
    return run(state, number, number + 1, timeout);
}

Outcome<MemoryState> Replay::run(const MemoryState& state, std::uint64_t first, std::uint64_t end, Timeout timeout)
{
    ExecuteRequest request = requestFromState(*m_plan, state, first, end);
    request.wantedData.flip();
    const ExecuteAnswer answer = CLYDE_TRY(m_session.execute(m_device, std::move(request), timeout).answer);
    const std::vector<std::size_t> names = namesAfter(*m_plan, end);
    MemoryState result(names.size());
    for (std::size_t name = 0; name < names.size(); ++name)
        result[names[name]] = *answer.run.buffers[name].after;
    return result;
}

} // namespace clyde
