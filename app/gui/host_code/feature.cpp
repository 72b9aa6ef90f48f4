#include "gui/host_code/feature.h"

#include "gui/editor/editor_area.h"
#include "gui/host_code/capture_dialog.h"
#include "gui/host_code/export_dialog.h"
#include "gui/host_code/host_code_pane.h"
#include "gui/theme/icons.h"
#include "gui/widgets/commands.h"
#include "gui/shell/dock_layout.h"
#include "gui/shell/menus.h"
#include "gui/shell/workbench_context.h"

#include <QFileInfo>
#include <QMainWindow>
#include <QMenu>

namespace clyde {
namespace {

QAction* addFileCommand(const Menus& menus, const char* name, const QString& iconName, const QString& text)
{
    QAction* action = makeCommand(menus.file, name, iconName, text);
    menus.file->insertAction(menus.fileEnd, action);
    return action;
}

/// The experiment's own tab comes first, so that its kernel's tab stands for it.
void openCaptured(EditorArea& editors, const std::string& experiment)
{
    const std::string name = fileNameOf(experiment);
    const std::string kernel = resolvePath(folderOf(experiment), name.substr(0, name.rfind(".clyde.toml")) + ".cl");
    if (editors.openForUser(experiment) && QFileInfo::exists(QString::fromStdString(kernel)))
        editors.openForUser(kernel);
}

void showCaptureDialog(QMainWindow& window, EditorArea& editors)
{
    auto* dialog = window.findChild<CaptureDialog*>();
    if (!dialog) {
        dialog = new CaptureDialog(&window);
        QObject::connect(dialog, &CaptureDialog::openAsked, &editors,
                         [dialog, &editors](const std::string& experiment) {
                             dialog->hide();
                             openCaptured(editors, experiment);
                         });
    }
    dialog->show();
    dialog->activateWindow();
}

} // namespace

void addHostCode(const WindowParts& parts)
{
    WorkbenchContext& context = parts.context;
    QMainWindow& window = parts.window;
    auto* pane = new HostCodePane([&context] { return context.backgroundRequest(); });
    parts.docks.add("hostCode", QObject::tr("Host Code"), pane, DockLayout::Place::LowerRight, false);
    QObject::connect(pane, &HostCodePane::engineMade, &context,
                     [&context](Engine* engine) { context.addBackgroundEngine(*engine); });
    QObject::connect(&context, &WorkbenchContext::requestChanged, pane, &HostCodePane::refresh);
    QObject::connect(&context, &WorkbenchContext::textChanged, pane, &HostCodePane::refresh);
    QObject::connect(&context, &WorkbenchContext::activeChanged, pane, &HostCodePane::reset);
    parts.menus.code
        ->addAction(icon("code"), QObject::tr("Show &Host Code"), pane,
                    [pane, &docks = parts.docks] { docks.reveal(pane); })
        ->setObjectName("showHostCode");

    parts.menus.file->insertSeparator(parts.menus.fileEnd);
    QAction* capture = addFileCommand(parts.menus, "capture", "import", QObject::tr("Capt&ure from a Program…"));
    QObject::connect(capture, &QAction::triggered, &window,
                     [&window, &editors = parts.editors] { showCaptureDialog(window, editors); });

    QAction* save = addFileCommand(parts.menus, "exportHostProgram", "export", QObject::tr("Export &Host Program…"));
    save->setEnabled(false);
    QObject::connect(&context, &WorkbenchContext::activeChanged, save,
                     [save, &context] { save->setEnabled(!context.experimentPath().empty()); });
    QObject::connect(pane, &HostCodePane::exportAsked, save, &QAction::trigger);
    QObject::connect(save, &QAction::triggered, pane, [pane, &context, &window] {
        if (std::optional<Request> request = context.request())
            (new ExportDialog(std::move(*request), context.experimentPath(), pane->language(), &window))->open();
    });
}

} // namespace clyde
