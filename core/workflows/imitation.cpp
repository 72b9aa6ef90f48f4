#include "workflows/imitation.h"

#include "device/device_choice.h"
#include "device/simulator_device.h"
#include "plan/buffer_use.h"
#include "workflows/device_macros.h"

namespace clyde {
namespace {

/// Whether a launch before `first` may write what those up to `end` are given.
bool dependsOnEarlierLaunches(const Plan& plan, std::uint64_t first, std::uint64_t end)
{
    std::set<std::size_t> written;
    std::set<std::size_t> given;
    for (const auto& [step, extent] : findLaunchExtents(plan)) {
        for (const Argument& argument : plan.steps[step].arguments) {
            const auto* bound = std::get_if<BufferArgument>(&argument);
            if (bound != nullptr && bound->mayWrite && extent.first < first)
                written.merge(swapPartnersOf(plan, bound->buffer));
            if (bound != nullptr && extent.first < end && extent.last >= first)
                given.insert(bound->buffer);
        }
    }
    return std::ranges::any_of(given, [&written](std::size_t buffer) { return written.contains(buffer); });
}

} // namespace

Imitation::Imitation(Session& session, const DeviceInfo& device, Plan plan)
    : m_session(&session), m_canReplay(!plan.hasVariables),
      m_simulator(isSimulator(device) ? device : simulatorLike(device)), m_program(plan.program),
      m_plan(std::make_shared<const Plan>(std::move(plan))), m_replay(session, device, m_plan)
{
}

Outcome<Imitation> Imitation::of(Session& session, const DeviceInfo& device, Plan plan, Timeout timeout)
{
    if (plan.program.source.sources.empty())
        return tl::unexpected(Refusal{Status::Invalid, {"the simulator needs the program's source text"}});
    session.startSimulator();
    plan.checks.clear();
    Imitation imitation(session, device, std::move(plan));
    ProgramPlan& program = imitation.m_program;
    if (!isSimulator(device)) {
        program.simulatorOptions = simulatorOptionsFor(program.source, imitation.m_simulator);
        std::ranges::move(CLYDE_TRY(findDeviceMacros(session, device, program.source, timeout)),
                          std::back_inserter(program.simulatorOptions));
    }
    if (CLYDE_TRY(session.build(imitation.m_simulator, program, timeout)).failed())
        return tl::unexpected(
            Refusal{Status::DriverError, {"the simulator cannot build this program", {}, "Check shows why."}});
    return imitation;
}

Outcome<Imitation> Imitation::of(Session& session, const Report& report, Timeout timeout)
{
    Plan plan = *report.plan;
    for (std::size_t index = 0; report.run && hostOf(report.device->id).empty() && index < plan.buffers.size();
         ++index) {
        if (const std::optional<Array>& computed = report.run->buffers[index].before;
            computed && !plan.buffers[index].formulas.empty()) {
            plan.buffers[index].contents = *computed;
            plan.buffers[index].formulas.clear();
        }
    }
    return of(session, *report.device, std::move(plan), timeout);
}

KernelBodies Imitation::readBodies(Timeout timeout)
{
    std::set<std::string> kernels;
    std::ranges::transform(m_plan->steps, std::inserter(kernels, kernels.end()), &KernelStep::kernel);
    return m_session->readBodies(m_simulator, {m_program, {kernels.begin(), kernels.end()}}, timeout)
        .value_or(BodiesAnswer())
        .bodies;
}

Outcome<ExecuteRequest> Imitation::requestFor(std::uint64_t first, std::uint64_t end, Timeout timeout)
{
    if (first > 0 && !m_canReplay)
        return tl::unexpected(
            Refusal{Status::Invalid, {"a program with variables can only be simulated from its first launch"}});
    ExecuteRequest request = dependsOnEarlierLaunches(*m_plan, first, end)
                                 ? requestFromState(*m_plan, CLYDE_TRY(m_replay.stateAfter(first, timeout)), first, end)
                                 : ExecuteRequest{.plan = *m_plan,
                                                  .wantedData = std::vector(m_plan->buffers.size(), false),
                                                  .firstLaunch = first,
                                                  .endLaunch = end};
    request.plan.program = m_program;
    return request;
}

Outcome<void> Imitation::run(ExecuteRequest request, Observation observation, Timeout timeout,
                             const std::function<void(const RunnerMessage&)>& observed)
{
    request.observation = std::move(observation);
    CLYDE_TRY(m_session->execute(m_simulator, std::move(request), timeout, observed).answer);
    return {};
}

} // namespace clyde
