#include "gui/host_code/feature.h"

#include "gui/editor/editor_area.h"
#include "gui/host_code/capture_dialog.h"
#include "gui/host_code/export_dialog.h"
#include "gui/host_code/host_code_pane.h"

#include <QFileInfo>

namespace clyde {
namespace {

/// The experiment's own tab comes first, so that its kernel's tab stands for it.
void openCaptured(EditorArea& editors, const std::string& experiment)
{
    const std::string name = fileNameOf(experiment);
    const std::string kernel = resolvePath(folderOf(experiment), name.substr(0, name.rfind(".clyde.toml")) + ".cl");
    if (editors.openForUser(experiment) && QFileInfo::exists(QString::fromStdString(kernel)))
        editors.openForUser(kernel);
}

CaptureDialog* makeCaptureDialog(QMainWindow& window, EditorArea& editors)
{
    auto* dialog = new CaptureDialog(&window);
    QObject::connect(dialog, &CaptureDialog::openAsked, &editors, [dialog, &editors](const std::string& experiment) {
        dialog->hide();
        openCaptured(editors, experiment);
    });
    return dialog;
}

} // namespace

void addHostCode(const WindowParts& parts)
{
    auto* pane = new HostCodePane(parts.context);
    parts.docks.add("hostCode", QObject::tr("Host Code"), pane, DockLayout::Place::LowerRight, false);
    ActionGroup{parts.menus.code}.add({"showHostCode", "code", QObject::tr("Show &Host Code")}, pane,
                                      [pane, parts] { parts.docks.reveal(pane); });

    const auto capture = [parts, dialog = QPointer<CaptureDialog>()]() mutable {
        if (!dialog)
            dialog = makeCaptureDialog(parts.window, parts.editors);
        dialog->show();
        dialog->activateWindow();
    };
    parts.menus.fileTools.add({"capture", "import", QObject::tr("Capt&ure from a Program…")}, pane, capture);

    const auto exportProgram = [pane, parts] {
        if (std::optional<Request> request = parts.context.request())
            (new ExportDialog(std::move(*request), parts.context.experimentPath(), pane->language(),
                              parts.context.engines().side, &parts.window))
                ->open();
    };
    QAction* save = parts.menus.fileTools.add({"exportHostProgram", "export", QObject::tr("Export &Host Program…")},
                                              pane, exportProgram);
    QObject::connect(pane, &HostCodePane::exportAsked, needExperiment(save, parts.context), &QAction::trigger);
}

} // namespace clyde
