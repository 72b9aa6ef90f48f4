#pragma once

#include "teaching/goals.h"
#include "teaching/lesson.h"

#include <optional>

namespace clyde {

struct LessonProgress {
    bool isStarted = false;
    bool isPassed = false; ///< every goal has held at once, at some time
    std::size_t hintsShown = 0;

    bool operator==(const LessonProgress&) const = default;
};

/// A student's own copy of a lesson, in their data folder.
class StudentWork {
public:
    /// Touches no file.
    explicit StudentWork(Lesson lesson);
    /// The work that a kernel, an experiment or another file of a copy belongs to, if its lesson is still there.
    static std::optional<StudentWork> owning(const std::string& path);

    const Lesson& lesson() const { return m_lesson; }
    const std::string& folder() const { return m_folder; }
    /// NAME.cl, and NAME.clyde.toml beside it.
    std::string kernelPath() const;
    std::string experimentPath() const;

    /// Copies the files that the student lacks, and changes none that they have. The solution is left out.
    Result<> start() const;
    /// Starts afresh, so ask first. Files that differ from the lesson's are kept in a new folder, whose path this
    /// gives; that is empty if none differed.
    Result<std::string> reset() const;

    LessonProgress progress() const;
    /// Counts one more hint as shown, if there is one.
    Result<> showNextHint() const;

    /// The text of a fresh copy of the experiment, set up so that Run, Check and Trace repeat a trial.
    Result<std::string> experimentTextFor(const Trial& trial) const;

    /// The lesson's goals, none of them tried.
    std::vector<Goal> goals() const;
    /// Judges the kernel against the lesson's own experiment, whatever became of the copy's, and notes a pass.
    /// Of `request`, it takes the device, the unsaved text and any timeout. Blocks.
    Verdict judge(Session& session, Request request) const;

private:
    Result<> updateProgress(const std::function<void(LessonProgress&)>& change) const;

    Lesson m_lesson;
    std::string m_folder;
};

} // namespace clyde
