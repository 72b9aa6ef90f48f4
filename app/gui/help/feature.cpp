#include "gui/help/feature.h"

#include "gui/editor/editor_area.h"
#include "gui/help/manual_window.h"
#include "gui/help/settings_dialog.h"

#include <QDockWidget>

namespace clyde {
namespace {

/// For the panel that has the keyboard, or else the current file.
QString manualPageFor(const QMainWindow& window, const EditorArea& editors)
{
    static const QMap<QString, QString> pages{{"launch", "launch-panel.md"},
                                              {"data", "data.md#the-data-panel"},
                                              {"problems", "build-errors.md"},
                                              {"buildLog", "build-errors.md"},
                                              {"compiler", "code-assistance.md#what-the-compiler-made"},
                                              {"traceVariables", "debugger.md"},
                                              {"traceItems", "debugger.md#pick-a-work-item-and-see-its-group"},
                                              {"traceMemory", "debugger.md#memory"},
                                              {"traceOrigin", "debugger.md#where-did-this-value-come-from"},
                                              {"benchDock", "bench.md"},
                                              {"historyDock", "bench.md#history"},
                                              {"profileDock", "profile.md"},
                                              {"tune", "tuning.md"},
                                              {"hostCode", "export.md"},
                                              {"lesson", "first-steps.md#taking-a-lesson"},
                                              {"files", "editor.md#folders"},
                                              {"search", "editor.md#folders"}};
    for (const QWidget* widget = window.focusWidget(); widget; widget = widget->parentWidget())
        if (qobject_cast<const QDockWidget*>(widget))
            return pages.value(widget->objectName(), "workbench.md");
    const std::string path = editors.current() ? editors.current()->path() : "";
    return isExperimentFile(path)       ? "experiments.md"
           : extensionOf(path) == ".py" ? "scripts.md"
           : path.empty()               ? "workbench.md"
                                        : "editor.md";
}

} // namespace

void addHelp(const WindowParts& parts, QAction& checkAfterRun)
{
    applyPythonSetting();
    QMainWindow& window = parts.window;
    EditorArea& editors = parts.editors;
    const auto showManual = [&window, &editors, manual = QPointer<ManualWindow>()]() mutable {
        const QString page = manualPageFor(window, editors);
        if (!manual)
            manual = new ManualWindow(&window);
        manual->show();
        manual->raise();
        manual->activateWindow();
        manual->open(page);
    };
    ActionGroup{parts.menus.help, parts.menus.help->actions().constLast()}.add(
        {"manual", "help", QObject::tr("&Manual"), Qt::SHIFT | Qt::Key_F1}, &window, showManual);
    parts.menus.edit->addSeparator();
    ActionGroup{parts.menus.edit}.add({"settings", "settings", QObject::tr("Settings…"), Qt::CTRL | Qt::Key_Comma},
                                      &window, [&] { (new SettingsDialog(editors, checkAfterRun, &window))->open(); });
}

} // namespace clyde
