#include "engine/session.h"
#include <QFileInfo>

#include "base/overloaded.h"
#include "base/units.h"
#include "device/device_choice.h"
#include "device/driver_cache.h"
#include "device/quirks.h"
#include "engine/failure_report.h"
#include "engine/remote_runner.h"
#include "remote/link.h"
#include "system/files.h"
#include "system/process.h"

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
        return problem("offers no device", quirks::whyNoDevice(answer.platforms.front()));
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

void markAsRemote(DeviceList& list, const std::string& host)
{
    for (DeviceInfo& device : list.devices)
        device.id = remoteDeviceId(host, device.id);
    for (Error& problem : list.problems)
        problem.message = fmt::format("on {}, {}", host, problem.message);
}

void forgetTheDead(std::vector<std::unique_ptr<Runner>>& dying)
{
    std::erase_if(dying, [](const std::unique_ptr<Runner>& runner) { return runner->isGone(); });
}

} // namespace

Session::Session()
{
    raiseOpenFileLimit();
}

Session::~Session()
{
    // Killed together, they die side by side.
    for (const auto& [driver, runner] : m_runners)
        if (runner)
            runner->kill();
}

const DeviceList& Session::devicesOf(const std::string& host, bool refresh)
{
    KnownMachine& known = m_machines[host];
    DeviceList& list = known.list;
    if (known.isListed && !refresh)
        return list;
    m_control.progressed(host.empty() ? "Looking for devices" : "Connecting to " + host, -1);
    retireRunnersOf(host);
    known.isListed = false;
    const Result<Machine> machine = survey(host);
    m_hasLostLink = !machine && !m_control.stopRequested;
    if (!machine)
        return list = {.problems = {machine.error()}};

    const InstalledDrivers& drivers = machine->drivers;
    for (const std::string& library : drivers.libraries)
        runnerFor({host, library}).send(ListDevices{});
    list = {.problems = drivers.unregistered};
    int platformCount = 0;
    for (const std::string& library : drivers.libraries) {
        std::unique_ptr<Runner>& runner = m_runners[{host, library}];
        if (auto answer = awaitDevices(*runner, library, QDeadlineTimer(discoveryTimeout))) {
            addDevices(list, *answer, library, platformCount);
            platformCount += static_cast<int>(answer->platforms.size());
        } else {
            list.problems.push_back(answer.error());
            retire(runner);
        }
    }
    if (list.devices.empty())
        list.problems.insert(list.problems.begin(), explainNoDevice(drivers));
    if (known.link) {
        m_hasLostLink = known.link->failure().has_value();
        if (m_hasLostLink)
            return list = {.problems = {*known.link->failure()}};
        markAsRemote(list, host);
    } else {
        if (list.devices.empty())
            list.problems.front().help += " Until then, the device 'simulator' runs kernels without a driver.";
        list.devices.push_back(simulatorDevice());
        list.devices.back().platformIndex = platformCount;
    }
    known.processors = machine->processors;
    known.isListed = !m_control.stopRequested;
    return list;
}

Result<Machine> Session::survey(const std::string& host)
{
    if (host.empty())
        return surveyThisMachine();
    Link& link = *(m_machines[host].link = linkTo(host));
    if (std::optional<Machine> machine = link.survey([this] { return !m_control.stopRequested; }))
        return std::move(*machine);
    return tl::unexpected(link.failure().value_or(Error{fmt::format("connecting to {} was stopped", host)}));
}

unsigned Session::processorsOf(const DeviceInfo& device)
{
    const std::string host = hostOf(device.id);
    devicesOf(host);
    return m_machines[host].processors;
}

void Session::forget(const std::string& host)
{
    retireRunnersOf(host);
    forgetTheDead(m_dying);
    m_machines.erase(host);
}

void Session::retireRunnersOf(const std::string& host)
{
    for (auto& [driver, runner] : m_runners)
        if (driver.host == host && driver.library != simulatorId)
            retire(runner);
    if (m_lastDevice && hostOf(m_lastDevice->id) == host) {
        retire(m_spare);
        m_lastDevice.reset();
    }
}

void Session::startSimulator()
{
    const Driver driver = driverOf(simulatorDevice());
    if (!m_runners[driver])
        runnerFor(driver).send(WarmUp{});
}

Outcome<BuildAnswer> Session::build(const DeviceInfo& device, const ProgramPlan& program, Timeout timeout)
{
    m_control.progressed("Building", -1);
    const auto explain = [&](const HelperEnd& end) { return explainUnfinishedBuild(end, program, timeout); };
    const BuildRequest request{device.indexInDriver, program, m_control.isInteractive};
    Outcome<BuildAnswer> answer = ask<BuildAnswer>(device, request, timeout, explain);
    const bool isSuspect =
        answer ? !answer->failed() && answer->kernels.empty() : answer.error().status == Status::Crashed;
    if (isSuspect && mendDriverCache(device))
        answer = ask<BuildAnswer>(device, request, timeout, explain);
    return answer;
}

Outcome<BinaryAnswer> Session::programBinary(const DeviceInfo& device, const ProgramPlan& program, Timeout timeout)
{
    m_control.progressed("Generating code", -1);
    const auto explain = [&](const HelperEnd& end) { return explainUnfinishedBuild(end, program, timeout); };
    return ask<BinaryAnswer>(device, BinaryRequest{device.indexInDriver, program}, timeout, explain);
}

Outcome<BodiesAnswer> Session::readBodies(const DeviceInfo& simulator, const BodiesRequest& request, Timeout timeout)
{
    const auto explain = [&](const HelperEnd& end) { return explainUnfinishedBuild(end, request.program, timeout); };
    return ask<BodiesAnswer>(simulator, request, timeout, explain);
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
    const auto attempt = [&] {
        printed = {};
        last = {};
        return ask<ExecuteAnswer>(device, request, timeout, explain, [&](const RunnerMessage& notice) {
            std::visit(listen, notice);
            observed(notice);
        });
    };
    Outcome<ExecuteAnswer> answer = attempt();
    if (!answer && answer.error().status == Status::Crashed && mendDriverCache(device))
        answer = attempt();
    if (!answer && answer.error().error.location.file.empty() && !last.progress.steps.empty())
        answer.error().error.location = request.plan.steps[last.progress.steps.front()].location;
    // A kernel that wrote where it should not may have damaged the driver too.
    if (answer && !answer->overruns.empty())
        retire(m_runners[driverOf(device)]);
    return {std::move(answer), std::move(printed)};
}

HelperProcess& Session::language()
{
    if (!m_language || !m_language->isAlive())
        m_language = std::make_unique<HelperProcess>("clyde-language", m_control);
    return *m_language;
}

HelperProcess& Session::python(std::string_view code)
{
    if (m_python && m_python->isAlive())
        return *m_python;
    const QString chosen = qEnvironmentVariable("CLYDE_PYTHON");
    const QString program = chosen.isEmpty()       ? "python3"
                            : chosen.contains('/') ? QFileInfo(chosen).absoluteFilePath()
                                                   : chosen;
    m_python = std::make_unique<HelperProcess>(
        program, QStringList{"-c", QString::fromUtf8(code.data(), std::ssize(code))}, m_control);
    return *m_python;
}

void Session::prepareSpare()
{
    forgetTheDead(m_dying);
    if (!m_lastDevice)
        return;
    const Driver driver = driverOf(*m_lastDevice);
    // Only a request connects again.
    if (const std::shared_ptr<Link>& link = m_machines[driver.host].link; link && !link->isOpen())
        return;
    runnerFor(driver);
    if (m_spare && m_spare->isAlive())
        return;
    m_spare = start(driver);
    m_spare->send(WarmUp{m_lastDevice->indexInDriver});
}

Session::Driver Session::driverOf(const DeviceInfo& device)
{
    return {hostOf(device.id), device.driverLibrary};
}

std::unique_ptr<Runner> Session::start(const Driver& driver)
{
    if (driver.host.empty())
        return startRunner(driver.library, m_control);
    return startRemoteRunner(m_machines[driver.host].link = linkTo(driver.host), driver.library, m_control,
                             m_defersData);
}

Runner& Session::runnerFor(const Driver& driver)
{
    std::unique_ptr<Runner>& runner = m_runners[driver];
    const auto isUsable = [&runner] { return runner && runner->isAlive(); };
    if (!isUsable() && m_lastDevice && driverOf(*m_lastDevice) == driver)
        runner = std::move(m_spare);
    if (!isUsable())
        runner = start(driver);
    return *runner;
}

void Session::retire(std::unique_ptr<Runner>& runner)
{
    forgetTheDead(m_dying);
    if (runner)
        m_dying.emplace_back(std::move(runner))->kill();
}

bool Session::mendDriverCache(const DeviceInfo& device)
{
    if (!quirks::trustsItsCache(device) || !hostOf(device.id).empty() || !removeDamagedPoclFiles())
        return false;
    retire(m_runners[driverOf(device)]);
    return true;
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
    Runner& runner = runnerFor(driverOf(device));
    runner.send(request);
    QDeadlineTimer deadline = timeout ? QDeadlineTimer(*timeout) : QDeadlineTimer(QDeadlineTimer::Forever);
    std::uint64_t repeatsDone = 0;
    auto message = runner.awaitAnswer(deadline, [&](const RunnerMessage& notice) {
        // Each repeat has the whole timeout.
        const auto* progress = std::get_if<Progress>(&notice);
        if (timeout && progress != nullptr && progress->repeatsDone > repeatsDone) {
            repeatsDone = progress->repeatsDone;
            deadline = QDeadlineTimer(*timeout);
        }
        if (listener)
            listener(notice);
    });
    m_hasLostLink = !message && message.error().cause == HelperEnd::Cause::CutOff;
    if (message && std::holds_alternative<Answer>(*message))
        return std::get<Answer>(std::move(*message));
    Refusal refusal = message ? std::get<Refusal>(std::move(*message)) : explain(message.error());
    if (refusal.status != Status::Invalid)
        retire(m_runners[driverOf(device)]);
    return tl::unexpected(std::move(refusal));
}

} // namespace clyde
