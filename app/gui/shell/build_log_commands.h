#pragma once

#include <functional>

class QMenu;

namespace clyde {

class EditorArea;
class WorkbenchContext;

/// Adds Build on All Devices and Paste Build Log. `marked` is called when either has put markers in the editor.
void addBuildLogCommands(QMenu& menu, WorkbenchContext& context, EditorArea& editors,
                         const std::function<void()>& marked);

} // namespace clyde
