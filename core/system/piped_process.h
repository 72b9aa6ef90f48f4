#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace clyde {

struct ProcessEnd {
    bool wasSignalled = false;
    int code = 0; ///< the signal or exit code
};

/// A child process that a thread of its own serves, so that any thread may write to it and none waits.
/// It ends with this object, and with this process.
class PipedProcess {
public:
    /// The exit code of a program that could not be started, as in a shell.
    static constexpr int notStarted = 127;

    struct Launch {
        std::vector<std::string> arguments;          ///< the first is the program, which PATH may find
        std::map<std::string, std::string> settings; ///< changes to the environment; an empty value removes one
        bool keepsTerminal = false;                  ///< it may prompt there, and Ctrl+C passes it by
    };

    /// Called on the process's thread.
    struct Listener {
        std::function<void(std::string_view)> wrote;
        std::function<void(ProcessEnd)> ended;
        std::function<void()> ticked = [] {}; ///< several times a second
    };

    PipedProcess() = default;
    ~PipedProcess();

    void start(Launch launch, Listener listener);
    void write(std::string bytes);
    /// Waits a moment for what was written to leave. False while much is still waiting.
    bool awaitRoom();
    /// Does not wait.
    void kill();
    /// The end of what it wrote to standard error since the last call. For the listener.
    std::string takeErrorOutput() { return std::exchange(m_errorOutput, {}); }

private:
    void serve(const Launch& launch);
    void exchange(int process, int stream, int errors);
    bool readErrors(int errors);
    void writeSome(int stream);

    Listener m_listener;
    std::string m_errorOutput;
    int m_wake = -1;

    std::mutex m_mutex;
    std::condition_variable m_drained;
    std::deque<std::string> m_waiting;
    std::size_t m_sentOfFirst = 0;
    bool m_isKilled = false;

    std::thread m_thread;
};

} // namespace clyde
