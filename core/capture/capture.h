#pragma once

#include "capture/record/record.h"
#include "diagnostics/diagnostic.h"
#include "engine/session.h"

class QTemporaryDir;

namespace clyde {

struct CaptureRequest {
    std::vector<std::string> command;
    std::string workingFolder; ///< the program's; empty for this process's
    std::string folder;        ///< gets a new folder for each launch
    CaptureFilter filter;
    bool keepsCaches = false;                   ///< leaves PyOpenCL's cache of binaries on, which hides the source
    bool verifies = true;                       ///< runs each experiment, to see that it gives the recorded outputs
    Timeout timeout = std::chrono::seconds(30); ///< for each build and run of an experiment
    Timeout programTimeout;                     ///< ends the program
    /// As in a Request, for those builds and runs. With neither, each launch gets the device that it ran on.
    std::string device;
    std::string host;
};

/// Reads "1,4-6,10-".
Result<std::vector<LaunchRange>> parseLaunchRanges(std::string_view text);
/// Reads "500M" or "1.5 GiB". Units are powers of 1024.
Result<std::uint64_t> parseByteCount(std::string_view text);

/// How the program is connected.
struct ProgramStreams {
    /// Gets its standard output, which otherwise is this process's.
    std::function<void(std::string_view)> printed;
    /// It then has no input, `printed` gets its errors too, and a stop ends it with all that it started.
    /// Otherwise it shares this process's terminal, which tells it of Ctrl+C.
    bool isDetached = false;
};

struct ProgramRecording {
    std::shared_ptr<QTemporaryDir> spool;
    int exitCode = 0; ///< as a shell gives it: 128 and the number of a signal that ended it
    int signal = 0;
    bool timedOut = false;
};

/// Runs the program to its end, with the layer in place.
Result<ProgramRecording> recordProgram(JobControl& control, const CaptureRequest& request,
                                       const ProgramStreams& streams);

struct CapturedLaunch {
    enum class Outcome { Verified, Unverified, Failing, NotCaptured };

    std::string kernel;
    std::uint64_t number = 0;
    Outcome outcome = Outcome::NotCaptured;
    std::string experiment;         ///< its path, unless it was not captured
    std::vector<std::string> notes; ///< what its user should know, or why it was not captured
};

/// "verified", "not-captured", ...
std::string_view nameOf(CapturedLaunch::Outcome outcome);

struct Capture {
    std::vector<CapturedLaunch> launches; ///< in the order of their start
    std::uint64_t launchesSeen = 0;
    std::uint64_t launchesChosen = 0;
    std::uint64_t bytes = 0;
    Diagnostics diagnostics; ///< about the capture as a whole; an error says that launches could not be written

    /// "Captured 3 of 12 launches (1.5 MiB)."
    std::string summary() const;
};

/// Turns what was recorded into experiments. After a stop, the launches that are left are dropped.
Capture writeExperiments(Session& session, const CaptureRequest& request, const ProgramRecording& recording);

} // namespace clyde
