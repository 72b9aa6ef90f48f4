#include "gui/grading/feature.h"

#include "gui/editor/editor_area.h"
#include "gui/grading/grade_dialog.h"
#include "gui/theme/icons.h"
#include "gui/shell/device_selection.h"
#include "gui/shell/menus.h"
#include "gui/shell/workbench_context.h"

#include <QMainWindow>
#include <QMenu>

namespace clyde {

void addGrading(const WindowParts& parts)
{
    const auto show = [parts] {
        auto* dialog = parts.window.findChild<GradeDialog*>();
        if (!dialog) {
            const auto basis = [parts] {
                return Request{.unsaved = parts.context.request().value_or(Request()).unsaved,
                               .device = parts.devices.currentId()};
            };
            dialog = new GradeDialog(basis, &parts.window);
            QObject::connect(dialog, &GradeDialog::openAsked, &parts.editors, [parts](const std::string& path) {
                if (parts.editors.openForUser(path))
                    parts.window.activateWindow();
            });
        }
        dialog->suggestExercise(parts.context.experimentPath());
        dialog->show();
        dialog->raise();
        dialog->activateWindow();
    };
    parts.menus.run->addSeparator();
    parts.menus.run->addAction(icon("tick"), QMenu::tr("&Grade Submissions…"), &parts.window, show)
        ->setObjectName("gradeSubmissions");
}

} // namespace clyde
