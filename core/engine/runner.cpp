#include "engine/runner.h"

#include "base/files.h"
#include "engine/simulator.h"
#include "protocol/simulator_plugin.h"

#include <QDir>
#include <QStandardPaths>

namespace clyde {
namespace {

/// A folder with a single .icd file is the one way to pick a driver that every ICD loader understands.
QProcessEnvironment environmentFor(const std::string& driverLibrary, const QTemporaryDir& folder)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    const bool simulates = driverLibrary == simulatorDriver;
    if (simulates)
        addSimulatorSettings(environment);
    const std::string library = simulates ? simulatorLibrary() : driverLibrary;
    if (folder.isValid() && writeFile(folder.filePath("driver.icd").toStdString(), library + '\n'))
        environment.insert("CLYDE_RUNNER_FOLDER", folder.path());
    environment.insert("OCL_ICD_VENDORS", folder.path() + '/');
    environment.remove("OCL_ICD_FILENAMES");
    environment.insert("CLYDE_BUILD_CACHE",
                       QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/clyde/builds");
    return environment;
}

bool isNotice(const RunnerMessage& message)
{
    return std::holds_alternative<Progress>(message) || std::holds_alternative<Printed>(message) ||
           std::holds_alternative<BadAccess>(message) || std::holds_alternative<FoundFaults>(message) ||
           std::holds_alternative<GroupTrace>(message) || std::holds_alternative<FoundWriter>(message);
}

} // namespace

Runner::Runner(const std::string& driverLibrary, const JobControl& control)
    : m_folder(QDir::temp().absoluteFilePath("clyde-runner-XXXXXX")),
      m_process("clyde-runner", control, environmentFor(driverLibrary, m_folder))
{
}

tl::expected<RunnerMessage, HelperEnd> Runner::awaitAnswer(QDeadlineTimer deadline, const Listener& listener)
{
    for (;;) {
        Result<RunnerMessage> message = decodeRunnerMessage(CLYDE_TRY(m_process.receive(deadline)));
        if (!message)
            return Refusal{Status::Crashed, message.error()};
        if (!isNotice(*message))
            return std::move(*message);
        if (listener)
            listener(*message);
    }
}

} // namespace clyde
