#include "gui/grading/feature.h"

#include "gui/editor/editor_area.h"
#include "gui/grading/grade_dialog.h"
#include "gui/shell/device_selection.h"

namespace clyde {

void addGrading(const WindowParts& parts)
{
    const auto show = [parts, dialog = QPointer<GradeDialog>()]() mutable {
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
    ActionGroup{parts.menus.run}.add({"gradeSubmissions", "tick", QMenu::tr("&Grade Submissions…")}, &parts.window,
                                     show);
}

} // namespace clyde
