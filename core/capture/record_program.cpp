#include "capture/capture.h"

#include "system/process.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QDir>
#include <QProcess>
#include <QTemporaryDir>

#include <filesystem>

namespace clyde {
namespace {

constexpr std::chrono::seconds timeToEnd{1};

Result<QProcessEnvironment> environmentFor(const CaptureRequest& request, const QString& spool)
{
    const QString layer = QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../bin/libclyde-capture.so");
    if (!QFileInfo::exists(layer))
        return fail("the layer that records launches is missing: {}", layer.toStdString());
    if (layer.contains(':'))
        return fail("OpenCL cannot load a layer whose path has a colon: {}", layer.toStdString());
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    const QString others = environment.value("OPENCL_LAYERS");
    environment.insert("OPENCL_LAYERS", others.isEmpty() ? layer : layer + ':' + others);
    environment.insert(recording::spoolVariable, spool);
    if (!request.keepsCaches)
        environment.insert("PYOPENCL_NO_CACHE", "1");
    return environment;
}

Result<std::shared_ptr<QTemporaryDir>> makeSpool(const CaptureRequest& request)
{
    const std::string folder = absolutePath(request.folder);
    std::error_code error;
    if (std::filesystem::create_directories(folder, error); error)
        return fail("cannot make the folder '{}': {}", folder, error.message());
    // In the same file system as the experiments, so that data moves there without a copy.
    auto spool = std::make_shared<QTemporaryDir>(QString::fromStdString(folder) + "/.recording-XXXXXX");
    if (!spool->isValid())
        return fail("cannot write to '{}': {}", folder, spool->errorString().toStdString());
    CLYDE_TRY(recording::Spool(spool->path().toStdString()).prepare(request.filter));
    return spool;
}

/// A group can be ended as a whole, but only the terminal's own may read from that.
bool getsOwnGroup(const CaptureRequest& request, const ProgramStreams& streams)
{
    return streams.isDetached || (request.programTimeout && !isTerminal(StandardStream::Input));
}

/// Says whether its time ran out.
bool awaitEnd(QProcess& process, const JobControl& control, const CaptureRequest& request,
              const ProgramStreams& streams)
{
    const bool hasOwnGroup = getsOwnGroup(request, streams);
    const auto target = ProcessId(hasOwnGroup ? -process.processId() : process.processId());
    const QDeadlineTimer limit =
        request.programTimeout ? QDeadlineTimer(*request.programTimeout) : QDeadlineTimer(QDeadlineTimer::Forever);
    bool timedOut = false;
    std::optional<QDeadlineTimer> grace;
    do {
        process.waitForFinished(50);
        if (streams.printed)
            if (const QByteArray text = process.readAllStandardOutput(); !text.isEmpty())
                streams.printed({text.data(), std::size_t(text.size())});
        if (!grace && process.state() != QProcess::NotRunning &&
            (limit.hasExpired() || (hasOwnGroup && control.stopRequested))) {
            timedOut = limit.hasExpired();
            endProcess(target, Ending::Request);
            grace.emplace(timeToEnd);
        }
    } while (process.state() != QProcess::NotRunning && !(grace && grace->hasExpired()));
    if (grace && (hasOwnGroup || process.state() != QProcess::NotRunning)) {
        endProcess(target, Ending::Kill);
        process.waitForFinished(-1);
    }
    return timedOut;
}

} // namespace

Result<ProgramRecording> recordProgram(JobControl& control, const CaptureRequest& request,
                                       const ProgramStreams& streams)
{
    if (request.command.empty())
        return fail("give the program to run");
    if (request.folder.empty())
        return fail("give the folder for the experiments");
    ProgramRecording recording;
    recording.spool = CLYDE_TRY(makeSpool(request));

    QProcess process;
    process.setProcessEnvironment(CLYDE_TRY(environmentFor(request, recording.spool->path())));
    process.setWorkingDirectory(QString::fromStdString(request.workingFolder));
    process.setProcessChannelMode(streams.isDetached ? QProcess::MergedChannels
                                  : streams.printed  ? QProcess::ForwardedErrorChannel
                                                     : QProcess::ForwardedChannels);
    if (streams.isDetached)
        process.setStandardInputFile(QProcess::nullDevice());
    else
        process.setInputChannelMode(QProcess::ForwardedInputChannel);
    process.setChildProcessModifier([hasOwnGroup = getsOwnGroup(request, streams)] {
        endWithParent(Ending::Request);
        restoreOpenFileLimit();
        if (hasOwnGroup)
            leadOwnGroup();
    });
    QStringList words;
    for (const std::string& word : request.command)
        words << QString::fromStdString(word);
    process.start(words.first(), words.mid(1));
    if (!process.waitForStarted(-1))
        return fail("cannot start '{}': {}", request.command.front(),
                    process.errorString().section(": ", -1).toStdString());

    recording.timedOut = awaitEnd(process, control, request, streams);
    recording.signal = process.exitStatus() == QProcess::CrashExit ? process.exitCode() : 0;
    recording.exitCode = recording.signal != 0 ? 128 + recording.signal : process.exitCode();
    return recording;
}

} // namespace clyde
