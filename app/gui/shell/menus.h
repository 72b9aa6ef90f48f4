#pragma once

#include "gui/widgets/commands.h"

class QMainWindow;
class QMenu;

namespace clyde {

class EditorArea;

/// The window's menu bar. The parts of the window add their commands to it.
struct Menus {
    Menus(QMainWindow& window, EditorArea& editors);

    QMenu* file;
    QMenu* examples;
    ActionGroup fileTools{}; ///< above Quit
    QMenu* edit;
    QMenu* view;
    QMenu* panels; ///< in `view`
    QMenu* code;
    QMenu* run;
    QMenu* trace;
    QMenu* help;
};

} // namespace clyde
