#include "gui/shell/build_log_commands.h"

#include "gui/panels/all_devices_dialog.h"
#include "gui/panels/paste_log_dialog.h"
#include "gui/shell/window_parts.h"
#include "gui/theme/icons.h"

#include <QMenu>

namespace clyde {

void addBuildLogCommands(QMenu& menu, WorkbenchContext& context, EditorArea& editors,
                         const std::function<void()>& marked)
{
    const auto present = [marked](ReportDialog* dialog) {
        QObject::connect(dialog, &ReportDialog::marked, dialog, marked);
        dialog->open();
    };

    QAction* everywhere = menu.addAction(icon("device"), QMenu::tr("Build on &All Devices…"), &context, [&, present] {
        if (const std::optional<Request> request = context.request())
            present(new AllDevicesDialog(*request, context.engines().side, editors));
    });
    everywhere->setObjectName("buildOnAllDevices");
    everywhere->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_B);
    needExperiment(everywhere, context);

    menu.addAction(icon("paste"), QMenu::tr("Paste Build L&og…"), &context,
                   [&, present] { present(new PasteLogDialog(context.request().value_or(Request()), editors)); })
        ->setObjectName("pasteBuildLog");
}

} // namespace clyde
