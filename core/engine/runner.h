#pragma once

#include "engine/helper_process.h"
#include "protocol/runner_messages.h"

#include <QTemporaryDir>

#include <functional>

namespace clyde {

/// The process that hosts one OpenCL driver, and sees no other.
class Runner {
public:
    using Listener = std::function<void(const RunnerMessage& notice)>;

    Runner(const std::string& driverLibrary, const JobControl& control);

    HelperProcess& process() { return m_process; }
    void send(const RunnerRequest& request) { m_process.send(encode(request)); }
    /// Waits for the answer to the last request, passing notices to `listener`.
    tl::expected<RunnerMessage, HelperEnd> awaitAnswer(QDeadlineTimer deadline, const Listener& listener = {});

private:
    QTemporaryDir m_folder;
    HelperProcess m_process;
};

} // namespace clyde
