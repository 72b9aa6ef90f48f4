#include "gui/course/feature.h"

#include "gui/course/course.h"
#include "gui/course/lesson_pane.h"
#include "gui/course/tutor.h"
#include "gui/shell/outcome_presenter.h"

#include "gui/forms/launch_panel.h"
#include <QDockWidget>
#include <QMenuBar>

namespace clyde {
namespace {

/// The lesson takes its room from the panels on the right as well as from the editor, and gives it back.
void showWithLessons(const WindowParts& parts, Course& course, QDockWidget* dock)
{
    const auto follow = [parts, &course, dock, usualWidth = std::make_shared<int>()] {
        QMainWindow& window = parts.window;
        auto* launch = static_cast<QDockWidget*>(parts.panels.launch->parentWidget());
        if (course.work().has_value() != dock->isHidden())
            return;
        if (course.work()) {
            *usualWidth = launch->width();
            parts.docks.reveal(dock->widget());
            window.resizeDocks({dock, launch}, {window.width() * 28 / 100, window.width() * 30 / 100}, Qt::Horizontal);
        } else {
            parts.docks.conceal(dock->widget());
            window.resizeDocks({launch}, {std::max(*usualWidth, launch->width())}, Qt::Horizontal);
        }
    };
    QObject::connect(&course, &Course::lessonChanged, dock, follow);
    QObject::connect(&course, &Course::lessonOpened, dock, follow);
}

} // namespace

Course& addCourse(const WindowParts& parts, Debugger& debugger)
{
    auto* course = new Course(parts.editors, parts.context);
    auto* tutor = new Tutor(parts, *course, debugger);
    // The goals tell of wrong values, and every lesson asks for a look at the data.
    QObject::connect(course, &Course::lessonChanged, &parts.presenter, [course, &presenter = parts.presenter] {
        presenter.setQuietAboutChecks(course->work().has_value());
    });
    QObject::connect(course, &Course::lessonOpened, course, [parts] {
        parts.docks.reveal(parts.panels.launch);
        parts.docks.reveal(parts.panels.dataPage);
    });
    auto* menu = new QMenu(QObject::tr("&Learn"), parts.window.menuBar());
    parts.window.menuBar()->insertMenu(parts.menus.help->menuAction(), menu);
    auto* pane = new LessonPane(parts.context, *course, *tutor, LessonCommands(*menu, *course, *tutor));
    showWithLessons(parts, *course,
                    parts.docks.add("lesson", QObject::tr("Lesson"), pane, DockLayout::Place::Left, false));
    return *course;
}

} // namespace clyde
