#pragma once

#include "base/frames.h"
#include "base/result.h"
#include "engine/control.h"

#include <QDeadlineTimer>
#include <QProcess>

#include <tl/expected.hpp>

#include <string>

namespace clyde {

/// Why a helper gave no answer. It is dead or dying by then.
struct HelperEnd {
    enum class Cause { NotStarted, Signalled, Exited, TimedOut, Stopped, CutOff };

    Cause cause = Cause::Exited;
    int code = 0;          ///< the signal or exit code
    std::string lastWords; ///< the end of its standard error, or why it did not start
    Error linkFailure;     ///< why a helper on another machine is cut off

    /// Whether it passed its MemoryLimit.
    bool ranOutOfMemory() const;
    /// "crashed (Segmentation fault)"
    std::string description() const;
};

/// The path of the program or plugin of this name that lies in Clyde's bin folder.
QString helperPath(const QString& name);
/// Says where that folder is, for a program that is not beside it. Call it before any other thread starts.
void useHelperFolder(const QString& folder);

/// A child process that speaks in frames. It is used by one thread, and ends with this object.
class HelperProcess {
public:
    /// Starts helperPath(program).
    HelperProcess(const QString& program, const JobControl& control,
                  const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());
    /// Starts another's program, which ends with the calling thread. `PATH` may find it.
    HelperProcess(const QString& program, const QStringList& arguments, const JobControl& control);
    ~HelperProcess();

    int id() const { return static_cast<int>(m_process.processId()); }

    /// Finds out without waiting, so a helper that was killed while idle is noticed before it is used.
    bool isAlive();
    /// Whether the system has finished with it, so that destroying this object will not wait.
    bool isGone();
    void send(std::string_view payload);
    /// Waits for the next payload. A stop request or the deadline kills the helper.
    tl::expected<std::string, HelperEnd> receive(QDeadlineTimer deadline);
    /// The end of what it wrote to standard error since the last send().
    std::string errorOutput();
    /// Kills it and its children without waiting.
    void kill();

private:
    void collect();

    const JobControl& m_control;
    QProcess m_process;
    FrameReader m_frames;
    QByteArray m_errorOutput;
    bool m_isKilled = false;
};

} // namespace clyde
