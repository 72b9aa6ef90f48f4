#pragma once

#include "engine/session.h"

#include <map>

namespace clyde {

/// What each memory holds between two launches. Memory is indexed like Plan::buffers, before any swap.
using MemoryState = std::vector<Array>;

/// A request for the launches [first, end) of `plan`, starting from `state` and applying no checks.
ExecuteRequest requestFromState(const Plan& plan, const MemoryState& state, std::uint64_t first, std::uint64_t end);

/// Runs a plan on a device again, to any of its launches. It keeps a few states, to make walking backwards quick.
class Replay {
public:
    Replay(Session& session, DeviceInfo device, std::shared_ptr<const Plan> plan)
        : m_session(session), m_device(std::move(device)), m_plan(std::move(plan))
    {
    }

    /// Forgets later states, so that those asked for next follow from this one even where runs differ.
    Outcome<MemoryState> stateAfter(std::uint64_t launches, Timeout timeout);
    /// What launch `number` alone makes of `state`.
    Outcome<MemoryState> applyLaunch(const MemoryState& state, std::uint64_t number, Timeout timeout);

private:
    Outcome<MemoryState> run(const MemoryState& state, std::uint64_t first, std::uint64_t end, Timeout timeout);

    Session& m_session;
    DeviceInfo m_device;
    std::shared_ptr<const Plan> m_plan;
    std::map<std::uint64_t, MemoryState> m_states; ///< by the launches done
};

} // namespace clyde
