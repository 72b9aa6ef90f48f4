#include "engine/session.h"

#include "base/files.h"
#include "base/overloaded.h"
#include "base/units.h"
#include "engine/drivers.h"
#include "engine/failure_report.h"
#include "engine/runner.h"
#include "engine/simulator.h"
#include "protocol/simulator_plugin.h"

namespace clyde {
namespace {

constexpr std::chrono::seconds discoveryTimeout{20};

Result<DeviceAnswer> awaitDevices(Runner& runner, const std::string& library, QDeadlineTimer deadline)
{
    const auto problem = [&library](const std::string& what, const std::string& help) {
        return tl::unexpected(Error{.message = fmt::format("the driver {} {}", library, what), .help = help});
    };
    auto message = runner.awaitAnswer(deadline);
    if (!message)
        return problem(message.error().description(), message.error().lastWords);
    if (const auto* refusal = std::get_if<Refusal>(&*message))
        return problem("failed: " + refusal->error.message, refusal->error.help);
    auto& answer = std::get<DeviceAnswer>(*message);
    if (answer.platforms.empty())
        return problem("offers no platform",
                       "The library, or one that it needs, is missing, or its hardware or kernel module is absent.");
    if (answer.devices.empty())
        return problem("offers no device", "Its hardware is absent, or this user may not open it.");
    return std::move(answer);
}

void addDevices(DeviceList& list, DeviceAnswer answer, const std::string& library, int firstPlatform)
{
    for (DeviceInfo& device : answer.devices) {
        device.driverLibrary = library;
        device.platformIndex += firstPlatform;
        const auto twins = std::ranges::count_if(list.devices, [&device](const DeviceInfo& other) {
            return other.platform == device.platform && other.name == device.name;
        });
        device.id = fmt::format("{}/{}/{}", device.platform, device.name, twins);
        list.devices.push_back(std::move(device));
    }
}

void forgetTheDead(std::vector<std::unique_ptr<Runner>>& dying)
{
    std::erase_if(dying, [](const std::unique_ptr<Runner>& runner) { return runner->process().isGone(); });
}

} // namespace

Session::Session() = default;

Session::~Session()
{
    // Killed together, they die side by side.
    for (const auto& [library, runner] : m_runners)
        if (runner)
            runner->process().kill();
}

const DeviceList& Session::devices(bool refresh)
{
    if (m_devices && !refresh && !m_discoveryWasStopped)
        return *m_devices;
    m_control.progressed("Looking for devices", -1);
    m_runners.clear();
    m_spare.reset();
    m_lastDevice.reset();

    const InstalledDrivers drivers = findDrivers();
    for (const std::string& library : drivers.libraries)
        runnerFor(library).send(ListDevices{});

    DeviceList& list = m_devices.emplace(DeviceList{.problems = drivers.unregistered});
    int platformCount = 0;
    for (const std::string& library : drivers.libraries) {
        if (auto answer = awaitDevices(*m_runners[library], library, QDeadlineTimer(discoveryTimeout))) {
            addDevices(list, *answer, library, platformCount);
            platformCount += static_cast<int>(answer->platforms.size());
        } else {
            list.problems.push_back(answer.error());
            m_runners.erase(library);
        }
    }
    if (list.devices.empty())
        list.problems.insert(list.problems.begin(), explainNoDevice(drivers));
    m_discoveryWasStopped = m_control.stopRequested;
    return list;
}

Outcome<DeviceInfo> Session::simulator(const std::optional<DeviceInfo>& like)
{
    if (!m_simulator) {
        if (const Result<> present = requireSimulator(); !present)
            return tl::unexpected(Refusal{Status::Invalid, present.error()});
        m_control.progressed("Starting the simulator", -1);
        const std::string driver(simulatorDriver);
        Runner& runner = runnerFor(driver);
        runner.send(ListDevices{});
        const Result<DeviceAnswer> answer = awaitDevices(runner, simulatorLibrary(), QDeadlineTimer(discoveryTimeout));
        if (!answer)
            return tl::unexpected(
                Refusal{m_control.stopRequested ? Status::Stopped : Status::DriverError, answer.error()});
        m_simulator = answer->devices.front();
        m_simulator->id = m_simulator->driverLibrary = driver;
    }
    return like ? withLimitsOf(*like, *m_simulator) : *m_simulator;
}

Outcome<BuildAnswer> Session::build(const DeviceInfo& device, const ProgramPlan& program, Timeout timeout)
{
    m_control.progressed("Building", -1);
    const auto explain = [&](const HelperEnd& end) { return explainUnfinishedBuild(end, program, timeout); };
    BuildAnswer answer =
        CLYDE_TRY(ask<BuildAnswer>(device, BuildRequest{device.indexInDriver, program}, timeout, explain));
    // Oclgrind gives the reason for a link error on standard error alone.
    if (answer.failed() && answer.logs.back().text.empty())
        answer.logs.back().text = m_runners[device.driverLibrary]->process().errorOutput();
    return answer;
}

Outcome<BinaryAnswer> Session::programBinary(const DeviceInfo& device, const ProgramPlan& program, Timeout timeout)
{
    m_control.progressed("Generating code", -1);
    const auto explain = [&](const HelperEnd& end) { return explainUnfinishedBuild(end, program, timeout); };
    return ask<BinaryAnswer>(device, BinaryRequest{device.indexInDriver, program}, timeout, explain);
}

Execution Session::execute(const DeviceInfo& device, ExecuteRequest request, Timeout timeout,
                           const std::function<void(const RunnerMessage&)>& observed)
{
    request.device = device.indexInDriver;
    Printed printed;
    LastKnown last;
    const auto listen = Overloaded{
        [&](const Progress& progress) {
            last.progress = progress;
            const std::uint64_t total = request.endLaunch;
            const double done = double(progress.launchesDone) + progress.partOfLaunch.value_or(0);
            m_control.progressed(describeProgress(progress, request.plan),
                                 total > 1 || progress.partOfLaunch ? done / double(total) : -1);
        },
        [&](const Printed& more) {
            printed.text += more.text;
            printed.bytesCut = more.bytesCut;
        },
        [&](const BadAccess& access) { last.badAccess = access; },
        [](const auto&) {},
    };
    const auto explain = [&](const HelperEnd& end) { return explainUnfinishedRun(end, last, request.plan, timeout); };
    auto answer = ask<ExecuteAnswer>(device, request, timeout, explain, [&](const RunnerMessage& notice) {
        std::visit(listen, notice);
        observed(notice);
    });
    if (!answer && answer.error().error.location.file.empty() && !last.progress.steps.empty())
        answer.error().error.location = request.plan.steps[last.progress.steps.front()].location;
    // A kernel that wrote where it should not may have damaged the driver too.
    if (answer && !answer->overruns.empty())
        retire(m_runners[device.driverLibrary]);
    return {std::move(answer), std::move(printed)};
}

HelperProcess& Session::language()
{
    if (!m_language || !m_language->isAlive())
        m_language = std::make_unique<HelperProcess>("clyde-language", m_control);
    return *m_language;
}

void Session::prepareSpare()
{
    forgetTheDead(m_dying);
    if (!m_lastDevice)
        return;
    runnerFor(m_lastDevice->driverLibrary);
    if (m_spare && m_spare->process().isAlive())
        return;
    m_spare = std::make_unique<Runner>(m_lastDevice->driverLibrary, m_control);
    m_spare->send(WarmUp{m_lastDevice->indexInDriver});
}

Runner& Session::runnerFor(const std::string& driverLibrary)
{
    std::unique_ptr<Runner>& runner = m_runners[driverLibrary];
    const auto isUsable = [&runner] { return runner && runner->process().isAlive(); };
    if (!isUsable() && m_lastDevice && m_lastDevice->driverLibrary == driverLibrary)
        runner = std::move(m_spare);
    if (!isUsable())
        runner = std::make_unique<Runner>(driverLibrary, m_control);
    return *runner;
}

void Session::retire(std::unique_ptr<Runner>& runner)
{
    forgetTheDead(m_dying);
    if (runner)
        m_dying.emplace_back(std::move(runner))->process().kill();
}

template <typename Answer, typename Explain>
Outcome<Answer> Session::ask(const DeviceInfo& device, const RunnerRequest& request, Timeout timeout, Explain explain,
                             const std::function<void(const RunnerMessage&)>& listener)
{
    if (m_control.stopRequested)
        return tl::unexpected(explain(HelperEnd{HelperEnd::Cause::Stopped}));
    if (!isSimulator(device) && (!m_lastDevice || m_lastDevice->id != device.id)) {
        retire(m_spare);
        m_lastDevice = device;
    }
    Runner& runner = runnerFor(device.driverLibrary);
    runner.send(request);
    auto message =
        runner.awaitAnswer(timeout ? QDeadlineTimer(*timeout) : QDeadlineTimer(QDeadlineTimer::Forever), listener);
    if (message && std::holds_alternative<Answer>(*message))
        return std::get<Answer>(std::move(*message));
    Refusal refusal = message ? std::get<Refusal>(std::move(*message)) : explain(message.error());
    if (refusal.status != Status::Invalid)
        retire(m_runners[device.driverLibrary]);
    return tl::unexpected(std::move(refusal));
}

} // namespace clyde
