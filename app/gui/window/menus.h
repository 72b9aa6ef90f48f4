#pragma once

class QMainWindow;
class QMenu;

namespace clyde {

class DockLayout;
class EditorArea;

/// The window's menu bar. The parts of the window add their commands to `edit` and `run`.
struct Menus {
    Menus(QMainWindow& window, EditorArea& editors, DockLayout& docks);

    QMenu* examples;
    QMenu* edit;
    QMenu* code;
    QMenu* run;
};

} // namespace clyde
