#include "gui/panels/timing_panel.h"

#include "base/units.h"
#include "gui/panels/timeline_view.h"
#include "gui/panels/timing_table.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/spaced_cells.h"
#include "gui/widgets/pages.h"
#include "plan/launches.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QTreeView>

namespace clyde {
namespace {

std::string summaryOfTimes(const Report& report)
{
    double transfers = 0;
    for (const CommandTiming& command : report.run->commands)
        if (command.kind != CommandTiming::Kind::Kernel)
            transfers += static_cast<double>(command.end - command.start);
    double firstLaunches = 0;
    for (const StepTiming& step : report.run->steps)
        firstLaunches += static_cast<double>(step.firstLaunchCostNs);

    const auto kernels = static_cast<double>(kernelTimeOf(report));
    std::string text = fmt::format("<b>Kernel time {}</b>", formatDuration(kernels));
    if (kernels > 0 && report.run->launchesDone == launchCount(report.plan->sequence)) {
        if (report.plan->flops)
            text += fmt::format(", {:.2f} GFLOP/s", *report.plan->flops / kernels);
        if (report.plan->bytes)
            text += fmt::format(", {:.2f} GB/s", *report.plan->bytes / kernels);
    }
    text += fmt::format(" &nbsp; Apart from that: transfers {}, first-launch cost {}", formatDuration(transfers),
                        formatDuration(firstLaunches));
    if (report.build)
        text += fmt::format(", build {}{}", formatDuration(static_cast<double>(report.build->timeNs)),
                            report.build->cached ? " (reused)" : "");
    return text;
}

} // namespace

TimingPanel::TimingPanel(QWidget* parent)
    : QWidget(parent), m_summary(new QLabel), m_rows(new QComboBox), m_timeline(new TimelineView),
      m_model(new TimingTable(this)), m_table(new QTreeView), m_leftOut(new QLabel),
      m_empty(new EmptyState("timing", tr("Nothing timed yet"),
                             tr("Press Run (F5) to time each upload, kernel and download.")))
{
    m_summary->setObjectName("timingSummary");
    m_summary->setTextFormat(Qt::RichText);
    m_summary->setWordWrap(true);
    m_summary->setToolTip(tr("<p>Kernel time is start to end on the device's clock. First-launch cost is what a step's "
                             "first launch took beyond that, mostly for the driver to generate code."));
    m_rows->setObjectName("timingRows");
    m_rows->setAccessibleName(tr("Rows of the timing table"));
    m_rows->addItems({tr("Commands"), tr("Steps")});
    m_table->setObjectName("timingTable");
    m_table->setAccessibleName(tr("Timings"));
    m_table->setModel(m_model);
    m_table->setItemDelegate(new SpacedCells(m_table));
    m_table->setRootIsDecorated(false);
    m_table->setUniformRowHeights(true);
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->header()->setStretchLastSection(false);
    m_table->header()->setMinimumSectionSize(10 * fontMetrics().averageCharWidth());
    m_table->header()->setResizeContentsPrecision(20);
    // Once for each report. As a mode of the header, it would measure the cells at every change of layout.
    connect(m_model, &QAbstractItemModel::modelReset, this,
            [this] { m_table->header()->resizeSections(QHeaderView::ResizeToContents); });
    m_leftOut->setMargin(4);

    auto* top = new QHBoxLayout;
    top->setContentsMargins(8, 2, 4, 0);
    top->addWidget(m_summary, 1);
    top->addWidget(m_rows);
    stackParts(this, {{top}, {m_timeline}, {m_table, 1}, {m_leftOut}, {m_empty, 1}})->setSpacing(2);

    connect(m_rows, &QComboBox::currentIndexChanged, this, &TimingPanel::updateTable);
    connect(m_timeline, &TimelineView::commandClicked, this, [this](int command) {
        m_rows->setCurrentIndex(static_cast<int>(TimingTable::Rows::Commands));
        m_table->setCurrentIndex(m_model->index(command, 0));
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        if (m_rows->currentIndex() == static_cast<int>(TimingTable::Rows::Commands))
            m_timeline->setCurrent(index.row());
    });
    setReport(nullptr);
}

void TimingPanel::setReport(ReportPointer report)
{
    m_report = std::move(report);
    for (QWidget* part : std::initializer_list<QWidget*>{m_summary, m_rows, m_timeline, m_table})
        part->setVisible(m_report != nullptr);
    m_empty->setVisible(m_report == nullptr);
    m_timeline->setCommands(m_report ? m_report->run->commands : std::vector<CommandTiming>());
    const std::uint64_t leftOut = m_report ? m_report->run->commandsLeftOut : 0;
    m_leftOut->setText(
        tr("Not listed: %1. The totals under Steps count all.").arg(formatCount(leftOut, "later command").c_str()));
    m_leftOut->setVisible(leftOut > 0);
    updateSummary();
    updateTable();
}

void TimingPanel::setStale(bool stale)
{
    m_isStale = stale;
    setFaded(*m_timeline, stale);
    setFaded(*m_table, stale);
    updateSummary();
}

void TimingPanel::updateSummary()
{
    if (!m_report)
        return m_summary->clear();
    m_summary->setForegroundRole(m_isStale ? QPalette::PlaceholderText : QPalette::WindowText);
    m_summary->setText((m_isStale ? tr("<b>Stale:</b> ") : "") + QString::fromStdString(summaryOfTimes(*m_report)));
}

void TimingPanel::updateTable()
{
    m_model->show(m_report, static_cast<TimingTable::Rows>(m_rows->currentIndex()));
    m_timeline->setCurrent(-1);
}

} // namespace clyde
