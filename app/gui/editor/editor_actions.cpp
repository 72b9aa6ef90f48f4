#include "gui/editor/editor_actions.h"

#include "gui/editor/code_editor.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/find_bar.h"
#include "gui/editor/presentation.h"
#include "gui/editor/recent_files.h"
#include "gui/editor/typing.h"

#include <QMenu>

#include "gui/editor/carets.h"
#include <functional>

namespace clyde {
namespace {

QAction* areaAction(EditorArea* area, const char* text, const QString& iconName, const QString& keys,
                    const std::function<void()>& act)
{
    auto* action = new QAction(iconName.isEmpty() ? QIcon() : icon(iconName), EditorArea::tr(text), area);
    action->setShortcuts(QKeySequence::listFromString(keys));
    QObject::connect(action, &QAction::triggered, area, act);
    area->addAction(action);
    return action;
}

/// Enabled while there is a current document.
QAction* documentAction(EditorArea* area, const char* text, const QString& iconName, const QString& keys,
                        const std::function<void(Document*)>& act)
{
    QAction* action = areaAction(area, text, iconName, keys, [area, act] { act(area->current()); });
    action->setEnabled(false);
    QObject::connect(area, &EditorArea::currentChanged, action,
                     [action](const Document* document) { action->setEnabled(document != nullptr); });
    return action;
}

/// Its keys work only while the editor has the keyboard, so that tables and forms can use them too.
QAction* textAction(EditorArea* area, const char* text, const QString& iconName, const QString& keys,
                    const std::function<void(CodeEditor&)>& act)
{
    QAction* action =
        documentAction(area, text, iconName, keys, [act](Document* document) { act(*document->editor()); });
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    return action;
}

/// Narrows when a text action is enabled.
void enableWhile(QAction* action, EditorArea* area, const std::function<bool(const CodeEditor&)>& applies)
{
    const auto update = [=] { action->setEnabled(area->current() && applies(*area->current()->editor())); };
    for (const auto signal : {&EditorArea::currentChanged, &EditorArea::textChanged, &EditorArea::modifiedChanged})
        QObject::connect(area, signal, action, update);
    QObject::connect(area, &EditorArea::caretMoved, action, update);
}

void listRecentFiles(QMenu* menu, EditorArea* area)
{
    menu->clear();
    const QStringList paths = recentFiles();
    for (const QString& path : paths) {
        const std::string file = path.toStdString();
        menu->addAction(asLabel(fileNameOf(file) + "  —  " + folderOf(file)), area,
                        [area, file] { area->openForUser(file); });
    }
    menu->addSeparator();
    menu->addAction(EditorArea::tr("&Clear List"), clearRecentFiles)->setEnabled(!paths.isEmpty());
}

void addGroups(QMenu* menu, std::initializer_list<QList<QAction*>> groups)
{
    for (const QList<QAction*>& group : groups) {
        if (!menu->isEmpty())
            menu->addSeparator();
        menu->addActions(group);
    }
}

} // namespace

EditorActions::EditorActions(EditorArea* area)
{
    addFileActions(area);
    addEditActions(area);
    addViewActions(area);
}

void EditorActions::addFileActions(EditorArea* area)
{
    newFile = areaAction(area, "&New Kernel", "new", "Ctrl+N", [area] { area->newKernel(); });
    open = areaAction(area, "&Open…", "open", "Ctrl+O", [area] { area->promptOpen(); });
    recent = new QMenu(EditorArea::tr("Open &Recent"), area);
    QObject::connect(recent, &QMenu::aboutToShow, area, [menu = recent, area] { listRecentFiles(menu, area); });
    save = documentAction(area, "&Save", "save", "Ctrl+S", [area](Document* current) { area->save(current); });
    saveAs =
        documentAction(area, "Save &As…", {}, "Ctrl+Shift+S", [area](Document* current) { area->saveAs(current); });
    saveAll = documentAction(area, "Save A&ll", {}, "Ctrl+Alt+S", [area](Document*) { area->saveAll(); });
    close = documentAction(area, "&Close", {}, "Ctrl+W", [area](Document* current) { area->closeTab(current); });
}

void EditorActions::addEditActions(EditorArea* area)
{
    const auto sending = [](unsigned message) { return [message](CodeEditor& editor) { editor.send(message); }; };
    undo = textAction(area, "&Undo", "undo", "Ctrl+Z", &CodeEditor::undo);
    redo = textAction(area, "&Redo", "redo", "Ctrl+Shift+Z; Ctrl+Y", &CodeEditor::redo);
    cut = textAction(area, "Cu&t", "cut", "Ctrl+X", sending(CodeEditor::SCI_CUT));
    copy = textAction(area, "&Copy", "copy", "Ctrl+C", sending(CodeEditor::SCI_COPY));
    enableWhile(undo, area, &CodeEditor::canUndo);
    enableWhile(redo, area, &CodeEditor::canRedo);
    for (QAction* action : {cut, copy})
        enableWhile(action, area, [](const CodeEditor& editor) { return editor.selection().size() > 0; });
    paste = textAction(area, "&Paste", "paste", "Ctrl+V", sending(CodeEditor::SCI_PASTE));
    selectAll = textAction(area, "Select &All", {}, "Ctrl+A", sending(CodeEditor::SCI_SELECTALL));
    toggleComment = textAction(area, "Toggle Co&mment", {}, "Ctrl+/", clyde::toggleComment);
    goToLine = textAction(area, "&Go to Line…", {}, "Ctrl+G; Ctrl+L", [area](CodeEditor&) { area->promptGoToLine(); });
    applyFix =
        documentAction(area, "Apply Fi&x", "fix", "Alt+Return; Ctrl+.", [area](Document*) { area->fixAtCaret(); });

    carets = new QMenu(EditorArea::tr("&Several Carets"), area);
    carets->addActions(
        {textAction(area, "Add Caret &Above", {}, "Ctrl+Alt+Up; Shift+Alt+Up",
                    [](CodeEditor& editor) { addCaret(editor, -1); }),
         textAction(area, "Add Caret &Below", {}, "Ctrl+Alt+Down; Shift+Alt+Down",
                    [](CodeEditor& editor) { addCaret(editor, 1); }),
         textAction(area, "Select &Next Occurrence, or Duplicate Line", {}, "Ctrl+D", selectNextOrDuplicate),
         textAction(area, "Select &Every Occurrence", {}, "Ctrl+Shift+L", selectEveryOccurrence)});

    FindBar* bar = area->findBar();
    find = documentAction(area, "&Find…", "search", "Ctrl+F", [bar](Document*) { bar->start(false); });
    replace = documentAction(area, "R&eplace…", {}, "Ctrl+H", [bar](Document*) { bar->start(true); });
    findNext = documentAction(area, "Find &Next", {}, "F3", [bar](Document*) { bar->step(1); });
    findPrevious = documentAction(area, "Find Pre&vious", {}, "Shift+F3", [bar](Document*) { bar->step(-1); });
}

void EditorActions::addViewActions(EditorArea* area)
{
    zoomIn = areaAction(area, "Zoom &In", "zoom-in", "Ctrl++; Ctrl+=", [area] { area->setZoom(area->zoom() + 1); });
    zoomOut = areaAction(area, "Zoom &Out", "zoom-out", "Ctrl+-", [area] { area->setZoom(area->zoom() - 1); });
    resetZoom = areaAction(area, "Reset &Zoom", {}, "Ctrl+0", [area] { area->setZoom(0); });
    split = documentAction(area, "&Split Editor", {}, "Ctrl+\\", [area](Document*) { area->toggleSplit(); });
    showPartner = documentAction(area, "&Kernel or Experiment", {}, "Alt+O", [area](Document* current) {
        if (Document* partner = area->partnerOf(current))
            area->setCurrent(partner);
    });
    toggleFold = textAction(area, "Fol&d or Unfold", {}, "Ctrl+[", clyde::toggleFold);
    nextTab = documentAction(area, "Ne&xt File", {}, "Ctrl+Tab; Ctrl+PgDown",
                             [area](Document*) { area->showNeighbourTab(1); });
    previousTab = documentAction(area, "Previous &File", {}, "Ctrl+Shift+Tab; Ctrl+PgUp",
                                 [area](Document*) { area->showNeighbourTab(-1); });
}

void EditorActions::fillFileMenu(QMenu* menu) const
{
    addGroups(menu, {{newFile, open, recent->menuAction()}, {save, saveAs, saveAll}, {close}});
}

void EditorActions::fillEditMenu(QMenu* menu) const
{
    addGroups(menu, {{undo, redo},
                     {cut, copy, paste, selectAll},
                     {find, replace, findNext, findPrevious, goToLine},
                     {carets->menuAction(), toggleComment, applyFix}});
}

void EditorActions::fillViewMenu(QMenu* menu) const
{
    addGroups(menu, {{zoomIn, zoomOut, resetZoom}, {toggleFold, split, showPartner, nextTab, previousTab}});
}

} // namespace clyde
