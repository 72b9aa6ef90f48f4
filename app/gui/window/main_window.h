#pragma once

#include "gui/shell/device_selection.h"
#include "gui/shell/dock_layout.h"
#include "gui/shell/menus.h"
#include "gui/shell/outcome_presenter.h"
#include "gui/shell/panels.h"
#include "gui/shell/workbench_context.h"

#include <QMainWindow>

namespace clyde {

class RunToolBar;

/// The workbench. It only wires its parts together.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// With no files, it opens the last session's, or an example.
    explicit MainWindow(const QStringList& files);
    ~MainWindow() override;

    EditorArea& editors() const { return *m_editors; }
    WorkbenchContext& context() { return m_context; }
    DeviceSelection& devices() { return m_devices; }
    BackgroundCheck& backgroundCheck() { return m_check; }
    Engines& engines() { return m_engines; }

protected:
    void closeEvent(QCloseEvent* event) override;
    bool focusNextPrevChild(bool next) override;

private:
    void addEditors();
    void addCommands();
    void followDevices();
    void followDocuments();
    void showTitle();

    Engines m_engines;
    EditorArea* m_editors;
    NoticeBar* m_deviceNotice;
    NoticeBar* m_banner;
    DeviceSelection m_devices;
    WorkbenchContext m_context;
    BackgroundCheck m_check;
    DockLayout m_docks;
    Panels m_panels;
    OutcomePresenter m_presenter;
    RunToolBar* m_toolBar;
    Menus m_menus;
};

} // namespace clyde
