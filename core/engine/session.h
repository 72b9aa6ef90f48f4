#pragma once

#include "engine/helper_process.h"
#include "protocol/runner_messages.h"

#include <chrono>
#include <map>
#include <memory>
#include <optional>

namespace clyde {

class Runner;

using Timeout = std::optional<std::chrono::milliseconds>;

/// A request that got no proper answer, in words for the user.
template <typename T>
using Outcome = tl::expected<T, Refusal>;

struct Execution {
    Outcome<ExecuteAnswer> answer;
    Printed printed; ///< also from a run that did not finish
};

/// The helper processes of one thread, behind blocking calls. Each starts when it is first needed, and is replaced
/// after any fault.
class Session {
public:
    Session();
    ~Session();

    JobControl& control() { return m_control; }

    /// Asks each driver in a process of its own. The answer is kept until `refresh`.
    const DeviceList& devices(bool refresh = false);

    /// The device that runs requests with an Observation, in a runner of its own. It has the limits of `like`.
    Outcome<DeviceInfo> simulator(const std::optional<DeviceInfo>& like);

    /// A failed build is an answer too.
    Outcome<BuildAnswer> build(const DeviceInfo& device, const ProgramPlan& program, Timeout timeout = {});
    /// The driver's binary of a program that builds.
    Outcome<BinaryAnswer> programBinary(const DeviceInfo& device, const ProgramPlan& program, Timeout timeout = {});
    /// `observed` gets the notices of the request's Observation, also from a run that does not finish.
    Execution execute(
        const DeviceInfo& device, ExecuteRequest request, Timeout timeout = {},
        const std::function<void(const RunnerMessage&)>& observed = [](const RunnerMessage&) {});

    /// The process that hosts libclang.
    HelperProcess& language();

    /// Gets a second runner ready for the device last used, so that a fault costs no start-up. Does not wait.
    void prepareSpare();

private:
    Runner& runnerFor(const std::string& driverLibrary);
    /// Kills it and does not wait: a driver's process can take long to give back its memory and its device.
    void retire(std::unique_ptr<Runner>& runner);
    template <typename Answer, typename Explain>
    Outcome<Answer> ask(const DeviceInfo& device, const RunnerRequest& request, Timeout timeout, Explain explain,
                        const std::function<void(const RunnerMessage&)>& listener = {});

    JobControl m_control;
    std::optional<DeviceList> m_devices;
    std::optional<DeviceInfo> m_simulator;
    bool m_discoveryWasStopped = false;
    std::map<std::string, std::unique_ptr<Runner>> m_runners; ///< by driver library
    std::optional<DeviceInfo> m_lastDevice;
    std::unique_ptr<Runner> m_spare; ///< for m_lastDevice's driver
    std::vector<std::unique_ptr<Runner>> m_dying;
    std::unique_ptr<HelperProcess> m_language;
};

} // namespace clyde
