#pragma once

#include "workflows/run.h"

namespace clyde {

/// The steps from a request to a plan. Each adds to the report; one that fails sets its status and says why there.
class Preparation {
public:
    template <typename T = void>
    using Step = tl::expected<T, Status>;

    /// For the simulator, the report's device is that, with the limits of the requested one.
    enum class Target { Device, Simulator };

    Preparation(Session& session, const Request& request, Target target = Target::Device)
        : m_session(session), m_request(request), m_target(target)
    {
    }

    /// Has `adjust` change an experiment file's contents once they are read and overridden.
    void adjustExperiment(std::function<void(Experiment&)> adjust) { m_adjust = std::move(adjust); }
    /// Takes these as ProgramSource::computedIncludes, so that the program's text has no say in them.
    void fixComputedIncludes(std::vector<std::string> names) { m_computedIncludes = std::move(names); }

    /// What would be built for `device`. No driver is involved.
    Step<ProgramPlan> readProgram(const DeviceInfo& device);
    Step<> build();
    Step<> draft();
    Step<> plan();

    Report& report() { return m_report; }
    /// The report's device, or the real one that it stands for.
    const DeviceInfo& requestedDevice() const { return m_imitated ? *m_imitated : *m_report.device; }
    tl::unexpected<Status> refuse(Status status, Error error, Origin origin);

private:
    template <typename T>
    Step<T> orInvalid(Result<T> result);
    bool hasExperiment() const { return isExperimentFile(m_request.files.front()); }
    Step<> chooseRequestedDevice();
    Step<> chooseSimulator();
    Step<> readExperiment();
    Step<> useExperimentText(std::string text);
    Step<ProgramPlan> readSources(const DeviceInfo& device);
    Step<> buildExperiment();
    Step<> compile(ProgramPlan program);
    Diagnostics diagnoseAnswer(const BuildAnswer& answer, const ProgramPlan& program);
    Step<> addTypes(const std::vector<std::string>& names);
    Step<> addConstants();
    Step<Planning> planWithScript();
    void addParameterTypes();

    Session& m_session;
    const Request& m_request;
    Target m_target;
    std::function<void(Experiment&)> m_adjust = [](Experiment&) {};
    Report m_report;
    std::optional<DeviceInfo> m_imitated; ///< the real device that the simulator stands for
    Experiment m_experiment;
    std::optional<std::vector<std::string>> m_computedIncludes; ///< once they are known
    std::shared_ptr<BuiltProgram> m_program;
};

} // namespace clyde
