#include "engine/helper_process.h"

#include "base/text.h"
#include "system/memory_limit.h"
#include "system/process.h"
#include "system/signals.h"

#include <QCoreApplication>

#include <fmt/format.h>

namespace clyde {
namespace {

constexpr int stopPollMs = 5;
constexpr qsizetype errorOutputLimit = 16 << 10;

QString helperFolder;

} // namespace

bool HelperEnd::ranOutOfMemory() const
{
    return cause == Cause::Exited && code == MemoryLimit::exitCode &&
           lastWords.find(MemoryLimit::complaintStart) != std::string::npos;
}

std::string HelperEnd::description() const
{
    if (ranOutOfMemory()) {
        const std::string complaint = lastWords.substr(lastWords.rfind(MemoryLimit::complaintStart));
        return complaint.substr(0, complaint.find('\n')) + ", and was stopped";
    }
    switch (cause) {
    case Cause::NotStarted:
        return "could not be started";
    case Cause::Signalled:
        return isSentToEnd(code) ? "was killed" : fmt::format("crashed ({})", nameOfSignal(code));
    case Cause::Exited:
        return fmt::format("ended early (exit code {})", code);
    case Cause::TimedOut:
        return "ran out of time";
    case Cause::CutOff:
        return "was cut off";
    case Cause::Stopped:
        break;
    }
    return "was stopped";
}

QString helperPath(const QString& name)
{
    return (helperFolder.isEmpty() ? QCoreApplication::applicationDirPath() + "/../bin" : helperFolder) + '/' + name;
}

void useHelperFolder(const QString& folder)
{
    helperFolder = folder;
}

HelperProcess::HelperProcess(const QString& program, const JobControl& control, const QProcessEnvironment& environment)
    : m_control(control)
{
    m_process.setProcessEnvironment(environment);
    m_process.start(helperPath(program), QStringList());
    m_process.waitForStarted(-1);
}

HelperProcess::HelperProcess(const QString& program, const QStringList& arguments, const JobControl& control)
    : m_control(control)
{
    m_process.setWorkingDirectory("/");
    m_process.setChildProcessModifier([] {
        leadOwnGroup();
        endWithParent(Ending::Kill);
    });
    m_process.start(program, arguments);
    m_process.waitForStarted(-1);
}

HelperProcess::~HelperProcess()
{
    kill();
    m_process.waitForFinished(-1);
}

bool HelperProcess::isAlive()
{
    return !m_isKilled && !isGone();
}

bool HelperProcess::isGone()
{
    m_process.waitForFinished(0);
    return m_process.state() == QProcess::NotRunning;
}

void HelperProcess::send(std::string_view payload)
{
    collect();
    m_errorOutput.clear();
    if (m_process.state() != QProcess::Running)
        return;
    const std::string frame = toFrame(payload);
    m_process.write(frame.data(), std::ssize(frame));
    m_process.waitForBytesWritten(0);
}

tl::expected<std::string, HelperEnd> HelperProcess::receive(QDeadlineTimer deadline)
{
    using Cause = HelperEnd::Cause;
    if (m_process.error() == QProcess::FailedToStart)
        return tl::unexpected(
            HelperEnd{Cause::NotStarted, 0, (m_process.program() + ": " + m_process.errorString()).toStdString()});
    for (;; m_process.waitForReadyRead(stopPollMs)) {
        // First, so that a helper that never stops talking can still be stopped.
        if (m_control.stopRequested || deadline.hasExpired()) {
            kill();
            return tl::unexpected(HelperEnd{m_control.stopRequested ? Cause::Stopped : Cause::TimedOut});
        }
        collect();
        if (auto payload = m_frames.next())
            return std::move(*payload);
        if (m_process.state() == QProcess::NotRunning) {
            const Cause cause = m_process.exitStatus() == QProcess::CrashExit ? Cause::Signalled : Cause::Exited;
            return tl::unexpected(HelperEnd{cause, m_process.exitCode(), errorOutput()});
        }
    }
}

std::string HelperProcess::errorOutput()
{
    m_process.waitForReadyRead(0);
    collect();
    return std::string(trimmed(m_errorOutput.toStdString()));
}

void HelperProcess::kill()
{
    m_isKilled = true;
    if (const auto id = static_cast<ProcessId>(m_process.processId()); id > 0) {
        endProcess(-id, Ending::Kill);
        endProcess(id, Ending::Kill);
    }
}

void HelperProcess::collect()
{
    if (!m_process.isOpen())
        return;
    const QByteArray bytes = m_process.readAllStandardOutput();
    if (!bytes.isEmpty())
        m_frames.append({bytes.constData(), static_cast<std::size_t>(bytes.size())});
    m_errorOutput = (m_errorOutput + m_process.readAllStandardError()).right(errorOutputLimit);
}

} // namespace clyde
