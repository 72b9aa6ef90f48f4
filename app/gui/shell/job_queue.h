#pragma once

#include "gui/shell/job.h"

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

#include <functional>

namespace clyde {

class Engine;

/// Work that nobody asked for can be seen and stopped after this long.
constexpr std::chrono::milliseconds longestQuickWork{1000};

/// Keeps at most one job with the engine and one waiting, so that neither typing nor Live piles work up.
class JobQueue : public QObject {
    Q_OBJECT

public:
    /// Gives the input as it is now, or nothing if the experiment is closed or cannot be worked on yet.
    using InputSource = std::function<std::optional<JobInput>(const Job&)>;

    JobQueue(Engine& engine, InputSource inputOf, QObject* parent = nullptr);

    void submit(const Job& job);
    /// Starts the waiting job, if there is one and it can start.
    void resume();
    /// Ends all work. A build, a run or slow preparing that had begun still answers.
    void stop();
    /// Ends the work on one experiment, with no answer.
    void forget(const std::string& experiment);

    /// The build or run that is under way or waiting. Preparing does not count: it goes unseen.
    std::optional<Job> visibleJob() const;
    /// Whether preparing has gone on long enough for the user to wonder.
    bool isPreparingSlowly() const;

signals:
    void answered(const clyde::JobAnswerPointer& answer);
    void visibleJobChanged();
    /// `partial` has the plan, and the results of the buffer that is looked at.
    void answeredInPart(const clyde::Job& job, const clyde::ReportPointer& partial);

private:
    struct Started {
        Job job;
        std::uint64_t revision = 0;
        std::uint64_t sourceRevision = 0;
        QElapsedTimer age;
    };

    void start(const Job& job, JobInput input);
    void passOnEarly(std::uint64_t number, const std::shared_ptr<const Plan>& plan, const EarlyResult& early);
    void limitWait(const Job& next, const JobInput& input);
    void abandon();

    Engine& m_engine;
    InputSource m_inputOf;
    std::optional<Started> m_started;
    std::optional<Job> m_waiting;
    std::uint64_t m_startCount = 0;
    QTimer m_patience;
    QTimer m_quickness; ///< active while the started job counts as quick
};

} // namespace clyde
