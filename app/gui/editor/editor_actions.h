#pragma once

class QAction;
class QMenu;

namespace clyde {

class EditorArea;

/// The editor's commands, with their shortcuts, for the window's menus and tool bar.
struct EditorActions {
    explicit EditorActions(EditorArea* area);

    QAction* newFile;
    QAction* open;
    QMenu* recent;
    QAction* save;
    QAction* saveAs;
    QAction* saveAll;
    QAction* close;
    QAction* undo;
    QAction* redo;
    QAction* cut;
    QAction* copy;
    QAction* paste;
    QAction* selectAll;
    QAction* find;
    QAction* replace;
    QAction* findNext;
    QAction* findPrevious;
    QAction* goToLine;
    QAction* toggleComment;
    QAction* applyFix;
    QMenu* carets;
    QAction* split;
    QAction* showPartner;
    QAction* zoomIn;
    QAction* zoomOut;
    QAction* resetZoom;
    QAction* toggleFold;
    QAction* nextTab;
    QAction* previousTab;

    /// Each appends its commands, with separators.
    void fillFileMenu(QMenu* menu) const;
    void fillEditMenu(QMenu* menu) const;
    void fillViewMenu(QMenu* menu) const;

private:
    void addFileActions(EditorArea* area);
    void addEditActions(EditorArea* area);
    void addViewActions(EditorArea* area);
};

} // namespace clyde
