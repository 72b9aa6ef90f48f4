#include "engine/runner.h"

#include "device/drivers.h"
#include "device/runner_leftovers.h"
#include "device/simulator_device.h"
#include "protocol/simulator_driver.h"

#include <QDir>
#include <QTemporaryDir>

namespace clyde {
namespace {

QProcessEnvironment environmentFor(const std::string& driverLibrary, const std::string& folder)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    const std::string library =
        driverLibrary == simulatorId ? helperPath(simulatorLibraryName).toStdString() : driverLibrary;
    for (const auto& [name, value] : prepareRunnerFolder(folder, library)) {
        if (value.empty())
            environment.remove(name.c_str());
        else
            environment.insert(name.c_str(), value.c_str());
    }
    return environment;
}

bool isNotice(const RunnerMessage& message)
{
    return message.index() >= RunnerMessage(Progress()).index(); // they follow the answers
}

/// A runner's folder. What the runner left elsewhere goes with it.
class RunnerFolder {
public:
    ~RunnerFolder() { removeLeftovers(); }

    std::string path() const { return m_folder.path().toStdString(); }
    void removeLeftovers() const
    {
        if (m_folder.isValid())
            removeListedTemporaryFiles(path());
    }

private:
    QTemporaryDir m_folder{QDir::temp().absoluteFilePath("clyde-runner-XXXXXX")};
};

class LocalRunner : public Runner {
public:
    LocalRunner(const std::string& driverLibrary, const JobControl& control)
        : m_process("clyde-runner", control, environmentFor(driverLibrary, m_folder.path()))
    {
    }

    void send(const RunnerRequest& request) override { m_process.send(encode(request)); }
    bool isAlive() override { return m_process.isAlive(); }
    bool isGone() override { return m_process.isGone(); }
    void kill() override
    {
        m_process.kill();
        m_folder.removeLeftovers(); // now, since a dying runner may be kept until the next job
    }

private:
    tl::expected<RunnerMessage, HelperEnd> receive(QDeadlineTimer deadline) override
    {
        return m_process.receive(deadline).map(decode);
    }

    RunnerFolder m_folder;
    HelperProcess m_process;
};

} // namespace

RunnerMessage Runner::decode(std::string_view payload)
{
    Result<RunnerMessage> message = decodeRunnerMessage(payload);
    return message ? std::move(*message) : Refusal{Status::Crashed, message.error()};
}

tl::expected<RunnerMessage, HelperEnd> Runner::awaitAnswer(const QDeadlineTimer& deadline, const Listener& listener)
{
    for (;;) {
        RunnerMessage message = CLYDE_TRY(receive(deadline));
        if (!isNotice(message))
            return message;
        if (listener)
            listener(message);
    }
}

std::unique_ptr<Runner> startRunner(const std::string& driverLibrary, const JobControl& control)
{
    return std::make_unique<LocalRunner>(driverLibrary, control);
}

} // namespace clyde
