#pragma once

#include "teaching/student_work.h"

#include <QObject>

namespace clyde {

class Document;
class EditorArea;
class WorkbenchContext;

struct LessonStanding {
    std::string folder;
    QString title;
    bool isDone = false;
};

/// The lesson to go on with: the first that is not done after the last that is, or else any that is not done.
std::size_t nextLessonOf(const std::vector<LessonStanding>& lessons);

/// The lesson that the active experiment belongs to, and the ways from one lesson to another.
class Course : public QObject {
    Q_OBJECT

public:
    Course(EditorArea& editors, WorkbenchContext& context);

    std::vector<LessonStanding> bundledLessons() const;
    /// Nothing unless the active experiment is a lesson's.
    const std::optional<StudentWork>& work() const { return m_work; }
    /// The present lesson and those beside it, and its place among them.
    const std::vector<LessonStanding>& lessons() const { return m_lessons; }
    std::size_t position() const;

    /// Opens a lesson, or the next of a course. The lesson that was open is saved and closed.
    void openLesson(const std::string& folder);
    void resume() { openLesson(bundledCourseFolder()); }
    bool hasNeighbour(int step) const { return m_work && position() + step < m_lessons.size(); }
    void openNeighbour(int step) { openLesson(std::string(m_lessons.at(position() + step).folder)); }
    void promptForFolder();
    void askToReset();
    bool hasHintLeft() const;
    void showNextHint();
    /// Saves the work, now that every goal has held.
    void notePass();

signals:
    void lessonChanged();
    void progressChanged();
    /// The user chose a lesson, though perhaps the present one.
    void lessonOpened();

private:
    void followExperiment();
    std::vector<Document*> documentsOf(const StudentWork& work) const;
    bool save(const StudentWork& work);
    void reset(const StudentWork& work);
    void tell(const Error& error);

    EditorArea& m_editors;
    WorkbenchContext& m_context;
    std::optional<StudentWork> m_work;
    std::vector<LessonStanding> m_lessons;
};

} // namespace clyde
