#pragma once

#include "gui/panels/report_dialog.h"
#include "workflows/run.h"

class QTreeWidget;

namespace clyde {

class Engine;

/// Builds on every device, and shows which accept the program and why the others do not. Closing it stops that.
class AllDevicesDialog : public ReportDialog {
    Q_OBJECT

public:
    AllDevicesDialog(Request request, Engine& engine, EditorArea& editors);

    QTreeWidget* devices() const { return m_devices; }

private:
    AllDevicesDialog(Request request, Engine& engine, EditorArea& editors, QTreeWidget* devices);
    void showReports(std::vector<Report> reports);
    void showDevice();

    std::uint64_t m_requestRevision;
    QTreeWidget* m_devices;
    std::vector<ReportPointer> m_reports;
};

} // namespace clyde
