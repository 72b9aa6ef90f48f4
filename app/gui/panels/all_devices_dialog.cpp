#include "gui/panels/all_devices_dialog.h"

#include "device/device_choice.h"
#include "engine/engine.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/presentation.h"
#include "workflows/build_everywhere.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace clyde {
namespace {

/// One driver that hangs must not hide the others' answers.
constexpr std::chrono::seconds longestBuild(60);

QTreeWidgetItem* makeDeviceRow(const Report& report)
{
    const QString reason = QString::fromStdString(reasonOf(report)).left(500).simplified();
    auto* row = new QTreeWidgetItem(
        {QString::fromStdString(fullNameOf(*report.device)), QString::fromUtf8(verdictOf(report)), reason});
    row->setIcon(1, report.status != Status::Ok ? iconOf(Severity::Error)
                    : reason.isEmpty()          ? icon("success")
                                                : iconOf(Severity::Warning));
    row->setToolTip(0,
                    asRichText(QString::fromStdString(report.device->platform + ", " + report.device->driverVersion)));
    if (!reason.isEmpty())
        row->setToolTip(2, asRichText(reason));
    return row;
}

} // namespace

AllDevicesDialog::AllDevicesDialog(Request request, Engine& engine, EditorArea& editors)
    : AllDevicesDialog(std::move(request), engine, editors, new QTreeWidget)
{
}

AllDevicesDialog::AllDevicesDialog(Request request, Engine& engine, EditorArea& editors, QTreeWidget* devices)
    : ReportDialog(tr("Build on All Devices"), tr("Choose a device to see all that its compiler said."), devices,
                   editors),
      m_requestRevision(editors.revision()), m_devices(devices)
{
    m_devices->setAccessibleName(tr("Devices"));
    m_devices->setHeaderLabels({tr("Device"), tr("Verdict"), tr("Why")});
    m_devices->setRootIsDecorated(false);
    m_devices->setAllColumnsShowFocus(true);
    m_devices->header()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    connect(m_devices, &QTreeWidget::currentItemChanged, this, &AllDevicesDialog::showDevice);
    showNothing("build", tr("Building…"), tr("Each device's compiler gets the program in turn."));

    request.timeout = longestBuild;
    engine.submit(
        {}, [request](Session& session) { return buildEverywhere(session, request); }, this,
        [this](std::optional<std::vector<Report>> reports) { reports ? showReports(std::move(*reports)) : reject(); });
}

void AllDevicesDialog::showReports(std::vector<Report> reports)
{
    for (Report& report : reports) {
        if (report.device)
            m_devices->addTopLevelItem(makeDeviceRow(report));
        m_reports.push_back(std::make_shared<const Report>(std::move(report)));
    }
    m_devices->resizeColumnToContents(0);
    const auto failed =
        std::ranges::find_if(m_reports, [](const ReportPointer& report) { return report->status != Status::Ok; });
    if (m_reports.front()->device)
        m_devices->setCurrentItem(
            m_devices->topLevelItem(failed == m_reports.end() ? 0 : static_cast<int>(failed - m_reports.begin())));
    else
        showReport(m_reports.front(), m_requestRevision);
}

void AllDevicesDialog::showDevice()
{
    const ReportPointer& report = m_reports[std::max(m_devices->indexOfTopLevelItem(m_devices->currentItem()), 0)];
    if (report->diagnostics.empty())
        showNothing("success", tr("No problems"), tr("This device builds the program without a warning."));
    else
        showReport(report, m_requestRevision);
}

} // namespace clyde
