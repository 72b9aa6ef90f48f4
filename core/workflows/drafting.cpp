#include "workflows/drafting.h"

#include "workflows/preparation.h"

namespace clyde {
namespace {

constexpr std::size_t mostBodiesRead = 32;
constexpr std::uint64_t groupsTried = 128;
/// A kernel that takes longer may never end, and its draft stays as it is.
constexpr std::chrono::milliseconds longestTrial{1500};

DraftFault toDraftFault(const Fault& fault)
{
    return {fault.kind == Fault::Kind::Bounds                                             ? DraftFault::Kind::Bounds
            : fault.kind == Fault::Kind::Uninitialised || fault.kind == Fault::Kind::Race ? DraftFault::Kind::Memory
                                                                                          : DraftFault::Kind::Other,
            fault.object, fault.place, fault.message};
}

} // namespace

DraftingSimulator::DraftingSimulator(Session& session, const Request& request) : m_session(session), m_request(request)
{
    Preparation simulated(session, request, Preparation::Target::Simulator);
    if (simulated.build())
        m_simulated = simulated.report().program;
}

void DraftingSimulator::addBodies(BuiltProgram& program) const
{
    if (!m_simulated)
        return;
    BodiesRequest request{m_simulated->plan, {m_request.kernel}};
    const std::vector<KernelInfo>& kernels = m_simulated->kernels;
    const std::size_t wanted = m_request.editing && kernels.size() <= mostBodiesRead ? kernels.size()
                               : m_request.kernel.empty()                            ? 1
                                                                                     : 0;
    for (std::size_t index = 0; index < std::min(wanted, kernels.size()); ++index)
        request.kernels.push_back(kernels[index].name);
    if (Outcome<BodiesAnswer> answer = m_session.readBodies(m_simulated->device, request, m_request.timeout))
        program.bodies = std::move(answer->bodies);
}

DraftTrial DraftingSimulator::trialFor(const std::string& path, const BuiltProgram& program) const
{
    if (!m_simulated)
        return {};
    BuiltProgram simulated = *m_simulated;
    simulated.types = program.types;
    return [&session = m_session, path, simulated](const std::string& text) {
        DraftOutcome outcome;
        const auto experiment = parseExperiment(path, text);
        const std::optional<Plan> plan = experiment ? makePlan(*experiment, simulated).plan : std::nullopt;
        if (!plan)
            return outcome;
        const auto listen = [&outcome](const RunnerMessage& notice) {
            const auto* found = std::get_if<FoundFaults>(&notice);
            if (found == nullptr)
                return;
            outcome.faults.clear();
            for (const Fault& fault : found->faults)
                if (fault.severity() == Severity::Error)
                    outcome.faults.push_back(toDraftFault(fault));
        };
        ExecuteRequest request{.plan = *plan, .wantedData = std::vector(plan->buffers.size(), false), .endLaunch = 1};
        request.observation = CheckObservation{groupsTried};
        outcome.isFinished =
            session.execute(simulated.device, std::move(request), longestTrial, listen).answer.has_value();
        return outcome;
    };
}

void addDraftDoubts(Report& report)
{
    addDraftDoubts(report.diagnostics, report);
}

void addDraftDoubts(Diagnostics& faults, const Report& report)
{
    for (Diagnostic& fault : faults) {
        if (!report.isDrafted || fault.origin != Origin::Run || fault.severity != Severity::Error)
            continue;
        const Diagnostics& doubts = report.draftDoubts;
        const auto here = std::ranges::find(doubts, fault.location, &Diagnostic::location);
        if (!doubts.empty())
            fault.help += (fault.help.empty() ? "" : "\n") + (here != doubts.end() ? *here : doubts.front()).message;
    }
}

} // namespace clyde
