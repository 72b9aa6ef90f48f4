#pragma once

#include "engine/helper_process.h"
#include "protocol/runner_messages.h"

#include <chrono>
#include <map>
#include <memory>
#include <optional>

namespace clyde {

class Link;
class Runner;
struct Machine;

using Timeout = std::optional<std::chrono::milliseconds>;

/// A request that got no proper answer, in words for the user.
template <typename T>
using Outcome = tl::expected<T, Refusal>;

struct Execution {
    Outcome<ExecuteAnswer> answer;
    Printed printed; ///< also from a run that did not finish
};

/// The helper processes of one thread, behind blocking calls. Each starts when it is first needed, and is replaced
/// after any fault. A remote device's runner is on its machine, behind a link that all sessions share.
class Session {
public:
    Session();
    ~Session();

    JobControl& control() { return m_control; }

    /// Asks each driver in a process of its own. The simulator comes last. The answer is kept until `refresh`.
    const DeviceList& devices(bool refresh = false) { return devicesOf({}, refresh); }
    /// The same for an ssh destination, or with "" for this machine. One that cannot be reached is tried again.
    const DeviceList& devicesOf(const std::string& host, bool refresh = false);
    /// The processor cores of the machine whose list `device` is from.
    unsigned processorsOf(const DeviceInfo& device);
    /// Whether the last request failed for want of a link, which says nothing about its program.
    bool hasLostLink() const { return m_hasLostLink; }
    /// While set, a remote device's results stay on its machine until Bytes::fetch() asks for them.
    void deferData(bool defers) { m_defersData = defers; }
    /// Closes the link to `host`, unless another session uses it.
    void forget(const std::string& host);

    /// Lets the simulator load while something else is awaited.
    void startSimulator();

    /// A failed build is an answer too.
    Outcome<BuildAnswer> build(const DeviceInfo& device, const ProgramPlan& program, Timeout timeout = {});
    /// The driver's binary of a program that builds.
    Outcome<BinaryAnswer> programBinary(const DeviceInfo& device, const ProgramPlan& program, Timeout timeout = {});
    /// Of a program that builds on the simulator.
    Outcome<BodiesAnswer> readBodies(const DeviceInfo& simulator, const BodiesRequest& request, Timeout timeout = {});

    /// `observed` gets the notices of the request's Observation, also from a run that does not finish.
    Execution execute(
        const DeviceInfo& device, ExecuteRequest request, Timeout timeout = {},
        const std::function<void(const RunnerMessage&)>& observed = [](const RunnerMessage&) {});

    /// The process that hosts libclang.
    HelperProcess& language();
    /// The interpreter of scripts, which is started with `code`.
    HelperProcess& python(std::string_view code);

    /// Gets a second runner ready for the device last used, so that a fault costs no start-up. Does not wait.
    void prepareSpare();

private:
    struct Driver {
        std::string host;
        std::string library;

        auto
        operator<=>(const Driver&) const = default; // NOLINT(modernize-use-nullptr): it sees the 0 in "a <=> b < 0"
    };

    struct KnownMachine {
        DeviceList list;
        bool isListed = false;
        unsigned processors = 1;
        std::shared_ptr<Link> link;
    };

    static Driver driverOf(const DeviceInfo& device);
    void retireRunnersOf(const std::string& host);
    Result<Machine> survey(const std::string& host);
    std::unique_ptr<Runner> start(const Driver& driver);
    Runner& runnerFor(const Driver& driver);
    /// Kills it and does not wait: a driver's process can take long to give back its memory and its device.
    void retire(std::unique_ptr<Runner>& runner);
    /// After a failure that a damaged cache could cause. True if there was damage, and so a reason to try again.
    bool mendDriverCache(const DeviceInfo& device);
    template <typename Answer, typename Explain>
    Outcome<Answer> ask(const DeviceInfo& device, const RunnerRequest& request, Timeout timeout, Explain explain,
                        const std::function<void(const RunnerMessage&)>& listener = {});

    JobControl m_control;
    std::map<std::string, KnownMachine> m_machines; ///< by host
    bool m_defersData = false;
    bool m_hasLostLink = false;
    std::map<Driver, std::unique_ptr<Runner>> m_runners;
    std::optional<DeviceInfo> m_lastDevice;
    std::unique_ptr<Runner> m_spare; ///< for m_lastDevice's driver
    std::vector<std::unique_ptr<Runner>> m_dying;
    std::unique_ptr<HelperProcess> m_language;
    std::unique_ptr<HelperProcess> m_python;
};

} // namespace clyde
