#pragma once

#include "gui/course/lesson_commands.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QLabel;
class QProgressBar;
class QPushButton;
class QScrollArea;
class QStackedLayout;

namespace clyde {

class ExperimentContext;

/// The present lesson: its task, text, diagram and hints, over its goals. It is built when it is first shown.
class LessonPane : public QWidget {
    Q_OBJECT

public:
    LessonPane(ExperimentContext& context, Course& course, Tutor& tutor, const LessonCommands& commands);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeHeader();
    QWidget* makeFooter();
    void showLesson();
    void showProgress();
    void showHints();
    void showVerdict();
    QString describeVerdict() const;

    ExperimentContext& m_context;
    Course& m_course;
    Tutor& m_tutor;
    LessonCommands m_commands;
    QStackedLayout* m_pages = nullptr;
    QComboBox* m_choice = nullptr;
    QProgressBar* m_progress = nullptr;
    QScrollArea* m_reading = nullptr;
    QBoxLayout* m_hints = nullptr;
    QWidget* m_footer = nullptr;
    QLabel* m_summary = nullptr;
    QLabel* m_disagreement = nullptr;
    QPushButton* m_hint = nullptr;
    QPushButton* m_run = nullptr;
    QPushButton* m_next = nullptr;
    bool m_followsEnd = false; ///< the hints stay in view as the goals take more room
};

} // namespace clyde
