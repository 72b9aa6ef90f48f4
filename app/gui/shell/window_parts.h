#pragma once

class QMainWindow;

namespace clyde {

class DeviceSelection;
class DockLayout;
class EditorArea;
class Engine;
class OutcomePresenter;
class RunToolBar;
class WorkbenchContext;
struct Menus;
struct Panels;

/// What a feature of the window attaches itself to. All of it outlives the docks and their panels.
struct WindowParts {
    QMainWindow& window;
    EditorArea& editors;
    Engine& engine;
    DeviceSelection& devices;
    WorkbenchContext& context;
    DockLayout& docks;
    Panels& panels;
    OutcomePresenter& presenter;
    RunToolBar& toolBar;
    Menus& menus;
};

} // namespace clyde
