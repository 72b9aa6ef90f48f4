#pragma once

#include "workflows/replay.h"

namespace clyde {

/// Runs parts of a plan that was made for a device on the simulator, each from the data that it has on that device.
class Imitation {
public:
    /// Builds the plan's program for the simulator. `timeout` is for each wait on a driver.
    static Outcome<Imitation> of(Session& session, const DeviceInfo& device, Plan plan, Timeout timeout);
    /// The same for a report that has a plan. What its run has computed is not computed again.
    static Outcome<Imitation> of(Session& session, const Report& report, Timeout timeout);

    /// Of the kernels that the plan launches.
    KernelBodies readBodies(Timeout timeout);
    /// A request for the launches [first, end). The device runs the earlier ones where they matter.
    Outcome<ExecuteRequest> requestFor(std::uint64_t first, std::uint64_t end, Timeout timeout);
    /// `observed` gets the observation's notices.
    Outcome<void> run(ExecuteRequest request, Observation observation, Timeout timeout,
                      const std::function<void(const RunnerMessage&)>& observed);

private:
    Imitation(Session& session, const DeviceInfo& device, Plan plan);

    Session* m_session;
    bool m_canReplay;
    DeviceInfo m_simulator;
    ProgramPlan m_program;
    std::shared_ptr<const Plan> m_plan;
    Replay m_replay;
};

} // namespace clyde
