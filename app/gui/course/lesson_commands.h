#pragma once

class QAction;
class QMenu;

namespace clyde {

class Course;
class Tutor;

/// Fills the Learn menu, and keeps its commands enabled as they apply.
struct LessonCommands {
    LessonCommands(QMenu& menu, Course& course, Tutor& tutor);

    QAction* resume;
    QAction* hint;
    QAction* showCause;
    QAction* previous;
    QAction* next;
    QAction* reset;
};

} // namespace clyde
