#pragma once

#include <atomic>
#include <functional>
#include <string>

namespace clyde {

/// How a job on the worker thread is stopped and watched from outside.
struct JobControl {
    std::atomic<bool> stopRequested = false;
    bool isInteractive = false; ///< the session outlasts its jobs, and a user waits for each
    /// Called on the worker thread. `fraction` is negative where the amount of work is unknown.
    std::function<void(const std::string& activity, double fraction)> progressed = [](const std::string&, double) {};
};

} // namespace clyde
