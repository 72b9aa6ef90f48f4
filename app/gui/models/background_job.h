#pragma once

#include <QObject>

#include <functional>
#include <memory>
#include <stop_token>

namespace clyde {

/// Runs one piece of work at a time off the GUI thread. A newer piece replaces one that is waiting.
class BackgroundJob : public QObject {
    Q_OBJECT

public:
    /// Work touches only what it owns, and returns what is then to be done on the GUI thread.
    using Finish = std::function<void()>;
    using Work = std::function<Finish(const std::stop_token&)>;

    /// Long work gives way to the GUI thread and to work that a first paint waits for.
    enum class Length { Short, Long };

    explicit BackgroundJob(Length length = Length::Short) : m_length(length) {}
    ~BackgroundJob() override { cancel(); }

    /// Work that is running still finishes, so that results keep coming while requests do.
    void start(Work work);
    /// Nothing that was started so far will finish.
    void cancel();
    bool isBusy() const { return m_running; }

private:
    void runWaiting();

    Length m_length;
    Work m_waiting;
    bool m_running = false;
    std::stop_source m_stop;
};

/// Lets go of `data` off the GUI thread, since unmapping a large buffer is slow.
void releaseInBackground(std::shared_ptr<const void> data);

} // namespace clyde
