#pragma once

#include "gui/course/playback.h"
#include "gui/shell/window_parts.h"
#include "teaching/goals.h"

#include <QObject>

namespace clyde {

class Course;
class Debugger;

/// After each run of a lesson it judges the goals and traces for the diagram, and it leads from a failed goal to
/// its cause. That is work for the side engine, so Run never waits for it.
class Tutor : public QObject {
    Q_OBJECT

public:
    enum class Phase { Untried, Judging, Judged, Stale };

    Tutor(const WindowParts& parts, Course& course, Debugger& debugger);

    Phase phase() const { return m_phase; }
    /// Until the first run, its goals are all untried.
    const Verdict& verdict() const { return m_verdict; }
    bool hasPassed() const { return m_phase == Phase::Judged && m_verdict.status == Status::Ok; }
    /// Of the last run that could be traced; or null.
    const std::shared_ptr<const Playback>& playback() const { return m_playback; }

    /// The first goal that the present text fails, or null.
    const Goal* firstFailure() const;
    /// Repeats the failed trial in the window, and shows its errors, its faults, its mismatch or its costly work-item.
    void showCause(const Goal& goal);
    /// Repeats the failed trial in the debugger, at the write of its first wrong element.
    void traceMismatch(const Goal& goal);
    void traceItem(std::uint64_t launch, const Id3& item);

signals:
    void verdictChanged();
    void playbackChanged();

private:
    void startLesson();
    void noteEdit(const Document* document);
    void takeAnswer(const JobAnswerPointer& answer);
    void judge(const Request& request);
    void record(const Request& request, const Plan& plan);
    void abandon();
    bool setUpTrial(const Trial& trial);
    void setPhase(Phase phase);

    WindowParts m_parts;
    Course& m_course;
    Debugger& m_debugger;
    Job m_judging;
    Job m_drawing;
    Phase m_phase = Phase::Untried;
    Verdict m_verdict;
    std::shared_ptr<const Playback> m_playback;
    std::optional<Evidence> m_repeated; ///< by the run under way, which therefore needs no judging
};

} // namespace clyde
