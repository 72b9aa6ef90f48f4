#include "gui/course/lesson_commands.h"

#include "gui/course/course.h"
#include "gui/course/tutor.h"
#include "gui/editor/presentation.h"
#include "gui/widgets/commands.h"

#include <QMenu>

namespace clyde {
namespace {

void listBundledLessons(QMenu& menu, Course& course)
{
    menu.clear();
    for (const LessonStanding& lesson : course.bundledLessons())
        menu.addAction(icon(lesson.isDone ? "success" : "pending"),
                       asLabel(fmt::format("{}. {}", menu.actions().size() + 1, lesson.title.toStdString())), &course,
                       [&course, folder = lesson.folder] { course.openLesson(folder); });
}

} // namespace

LessonCommands::LessonCommands(QMenu& menu, Course& course, Tutor& tutor)
{
    const auto add = [&](const char* name, const QString& iconName, const char* text, const char* keys,
                         const auto& act) {
        return ActionGroup{&menu}.add({name, iconName, QMenu::tr(text), QKeySequence(keys)}, &course, act);
    };
    resume = add("resumeCourse", "lesson", "Take the &Course", "", [&course] { course.resume(); });
    QMenu* lessons = menu.addMenu(QMenu::tr("&Lessons"));
    QObject::connect(lessons, &QMenu::aboutToShow, &course,
                     [lessons, &course] { listBundledLessons(*lessons, course); });
    add("openLessonFolder", "folder", "&Open Lesson Folder…", "", [&course] { course.promptForFolder(); });
    menu.addSeparator();
    hint = add("showHint", "hint", "Show a &Hint", "Ctrl+Shift+H", [&course] { course.showNextHint(); });
    showCause = add("showCause", "search", "Show &Why a Goal Fails", "Ctrl+Shift+G",
                    [&tutor] { tutor.showCause(Goal(*tutor.firstFailure())); });
    previous =
        add("previousLesson", "chevron-left", "&Previous Lesson", "Alt+PgUp", [&course] { course.openNeighbour(-1); });
    next = add("nextLesson", "chevron-right", "&Next Lesson", "Alt+PgDown", [&course] { course.openNeighbour(1); });
    reset = add("resetLesson", "refresh", "&Reset Lesson…", "", [&course] { course.askToReset(); });

    const auto enable = [commands = *this, &course, &tutor] {
        commands.hint->setEnabled(course.hasHintLeft());
        commands.showCause->setEnabled(tutor.firstFailure() != nullptr);
        commands.previous->setEnabled(course.hasNeighbour(-1));
        commands.next->setEnabled(course.hasNeighbour(1));
        commands.reset->setEnabled(course.work().has_value());
    };
    QObject::connect(&course, &Course::progressChanged, &menu, enable);
    QObject::connect(&tutor, &Tutor::verdictChanged, &menu, enable);
    enable();
}

} // namespace clyde
