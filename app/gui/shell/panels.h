#pragma once

class QWidget;

namespace clyde {

class BuildLogPanel;
class DataPanel;
class DockLayout;
class EditorArea;
class LaunchPanel;
class OutputPanel;
class ProblemsPanel;
class TimingPanel;
class WorkbenchContext;

/// Makes the window's panels and docks them. The docks own them.
struct Panels {
    Panels(DockLayout& docks, EditorArea& editors, WorkbenchContext& context);

    LaunchPanel* launch;
    DataPanel* data;
    QWidget* dataPage; ///< that and the scrubber
    ProblemsPanel* problems;
    BuildLogPanel* buildLog;
    OutputPanel* output;
    TimingPanel* timing;
};

} // namespace clyde
