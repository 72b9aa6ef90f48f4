#pragma once

#include "base/frames.h"
#include "remote/link_data.h"
#include "system/piped_process.h"

#include <list>

namespace clyde {

/// One ssh connection to the agent on another machine, which all threads share. It ends with this object.
class Link {
public:
    struct Setup {
        std::string runnerPath; ///< the program to put there
        bool mayPrompt = false; ///< on the terminal
    };

    /// A message from a runner, with the data that it names.
    struct Delivery {
        std::string payload;
        std::vector<Bytes> data;
    };

    /// What has come from one runner.
    struct Inbox {
        std::deque<Delivery> deliveries;
        std::vector<Bytes> offered;
        std::string errorOutput;
        std::optional<ProcessEnd> end;
    };

    /// The link to `host` that is open or opening, or else a new one. Does not wait.
    static std::shared_ptr<Link> to(const std::string& host, const Setup& setup);
    Link(std::string host, const Setup& setup);
    ~Link();

    const std::string& host() const { return m_host; }
    bool isOpen();
    /// Why it is closed, if it is.
    std::optional<Error> failure();
    /// Waits for the connection, and asks what the machine has now. Nothing if the link failed, or `goesOn` said no.
    std::optional<Machine> survey(const std::function<bool()>& goesOn);
    /// As survey(), with no question.
    bool awaitOpen(const std::function<bool()>& goesOn);

    std::uint64_t startRunner(const std::string& driverLibrary);
    void killRunner(std::uint64_t runner);
    /// Waits a moment for a delivery or the runner's end if `waits`, then lets `use` at its inbox.
    void withInbox(std::uint64_t runner, bool waits, const std::function<void(Inbox&)>& use);
    void send(const Packet& packet);

    /// Gives `bytes` as the agent holds them, after sending them if it does not have the same already.
    Result<Bytes> share(const Bytes& bytes, const FetchWatcher& goesOn);
    LinkData& data() { return *m_data; }

private:
    void takeOutput(std::string_view bytes);
    void takeGreeting();
    void take(const Packet& packet);
    void keepAlive();
    void takeEnd(ProcessEnd end);
    void close(Error why);
    void closeAsLost(const std::string& reason);
    bool await(const std::function<bool()>& isDone, const std::function<bool()>& goesOn);

    const std::string m_host;
    const std::shared_ptr<LinkData> m_data;

    // Only the process's thread uses these.
    std::string m_runner;
    std::string m_greeting;
    FrameReader m_frames;
    std::chrono::seconds m_patience;
    std::chrono::steady_clock::time_point m_lastHeard;
    std::chrono::steady_clock::time_point m_lastPing;

    std::mutex m_mutex;
    std::condition_variable m_changed;
    bool m_isOpen = false;
    std::optional<Error> m_failure;
    Machine m_machine;
    std::uint64_t m_surveys = 0;
    std::uint64_t m_lastRunner = 0;
    std::map<std::uint64_t, Inbox> m_inboxes;

    std::mutex m_uploading;
    std::list<Bytes> m_recentlyShared; ///< newest first

    PipedProcess m_ssh;
};

} // namespace clyde
