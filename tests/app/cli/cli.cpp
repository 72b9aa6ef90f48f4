#include "app/cli/cli.h"

#include "support/drivers.h"

#include <QJsonDocument>
#include <QProcess>

namespace clyde::test {

std::string CliResult::status() const
{
    return json["status"].toString().toStdString();
}

std::string CliResult::messages() const
{
    QString text;
    for (const auto& diagnostic : json["diagnostics"].toArray())
        text += diagnostic.toObject()["message"].toString() + ' ' + diagnostic.toObject()["help"].toString() + '\n';
    return text.toStdString();
}

QJsonObject CliResult::firstError() const
{
    for (const auto& diagnostic : json["diagnostics"].toArray())
        if (diagnostic.toObject()["severity"] == "error")
            return diagnostic.toObject();
    return {};
}

std::vector<double> CliResult::values(const QString& buffer) const
{
    std::vector<double> numbers;
    for (const auto& value : json["buffers"][buffer]["values"].toArray())
        numbers.push_back(value.isString() ? value.toString().toDouble() : value.toDouble());
    return numbers;
}

QProcessEnvironment withDrivers(const QStringList& drivers)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("OCL_ICD_VENDORS", driverRegistry(drivers));
    return environment;
}

CliResult runClyde(const ScratchFolder& folder, const QStringList& arguments, const QProcessEnvironment& environment,
                   const std::function<void()>& inChild)
{
    QProcess process;
    process.setChildProcessModifier(inChild);
    process.setWorkingDirectory(QString::fromStdString(folder.path()));
    process.setProcessEnvironment(environment);
    process.start(QString::fromStdString(buildPath("bin/clyde")), arguments);
    process.closeWriteChannel();
    const bool ended = process.waitForFinished(300'000) && process.exitStatus() == QProcess::NormalExit;
    const QByteArray out = process.readAllStandardOutput();
    return {ended ? process.exitCode() : -1, out.toStdString(), process.readAllStandardError().toStdString(),
            QJsonDocument::fromJson(out).object()};
}

CliResult runKernel(const ScratchFolder& folder, std::string_view source, std::string_view experiment,
                    const QStringList& arguments, const QProcessEnvironment& environment)
{
    folder.write("k.cl", source);
    folder.write("k.toml", "format = 1\nsources = [\"k.cl\"]\n" + std::string(experiment));
    return runClyde(folder, QStringList{"run", "k.toml", "--json"} + arguments, environment);
}

} // namespace clyde::test
