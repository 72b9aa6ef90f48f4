#pragma once

#include "engine/helper_process.h"
#include "protocol/runner_messages.h"

#include <functional>

namespace clyde {

/// The process that hosts one OpenCL driver, and sees no other.
class Runner {
public:
    using Listener = std::function<void(const RunnerMessage& notice)>;

    virtual ~Runner() = default;

    virtual void send(const RunnerRequest& request) = 0;
    /// Waits for the answer to the last request, passing notices to `listener`, which may move `deadline`.
    tl::expected<RunnerMessage, HelperEnd> awaitAnswer(const QDeadlineTimer& deadline, const Listener& listener = {});

    // As in HelperProcess.
    virtual bool isAlive() = 0;
    virtual bool isGone() = 0;
    virtual void kill() = 0;

protected:
    virtual tl::expected<RunnerMessage, HelperEnd> receive(QDeadlineTimer deadline) = 0;
    /// A message that cannot be read becomes a Refusal.
    static RunnerMessage decode(std::string_view payload);
};

/// Starts a runner on this machine.
std::unique_ptr<Runner> startRunner(const std::string& driverLibrary, const JobControl& control);

} // namespace clyde
