#include "gui/tune/tune_results.h"

#include "gui/theme/icons.h"
#include "gui/tune/heat_map.h"
#include "gui/tune/trials_model.h"

#include <QHeaderView>
#include <QTableView>

namespace clyde {

TuneResults::TuneResults() : m_model(new TrialsModel(this)), m_table(new QTableView), m_heatMap(new HeatMap)
{
    m_table->setModel(m_model);
    m_table->setObjectName("tuneTable");
    m_table->setAccessibleName(tr("Configurations"));
    m_table->setAccessibleDescription(tr("S sorts by the current column."));
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setShowGrid(false);
    m_table->setAlternatingRowColors(true);
    m_table->setWordWrap(false);
    m_table->setTabKeyNavigation(false);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setSortingEnabled(true);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setMinimumSectionSize(1);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    QHeaderView* header = m_table->horizontalHeader();
    header->setHighlightSections(false);
    header->setResizeContentsPrecision(64);

    setDocumentMode(true);
    setAccessibleName(tr("Results"));
    addTab(m_table, icon("table"), tr("Table"));
    addTab(m_heatMap, icon("image"), tr("Heat map"));

    QAction* sort = m_table->addAction(tr("Sort by This Column"), Qt::Key_S, this, [this, header] {
        const int column = std::max(m_table->currentIndex().column(), 0);
        const bool reverses =
            header->sortIndicatorSection() == column && header->sortIndicatorOrder() == Qt::AscendingOrder;
        m_table->sortByColumn(column, reverses ? Qt::DescendingOrder : Qt::AscendingOrder);
    });
    sort->setShortcutContext(Qt::WidgetShortcut);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &TuneResults::selectionChanged);
    connect(m_heatMap, &HeatMap::picked, this,
            [this](ConfigIndex index) { m_table->selectRow(m_model->rowOf(index)); });
}

void TuneResults::setRecord(const TuneRecordPointer& record)
{
    const int columnsBefore = m_model->columnCount();
    m_model->setRecord(record);
    m_heatMap->setRecord(record);
    if (!record || m_model->columnCount() == columnsBefore)
        return;
    m_table->sortByColumn(m_model->timeColumn(), Qt::AscendingOrder);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setSectionResizeMode(m_model->columnCount() - 1, QHeaderView::Stretch);
}

const TuneTrial* TuneResults::selected() const
{
    const QModelIndexList rows = m_table->selectionModel()->selectedRows();
    const TuneTrial* trial = rows.isEmpty() ? nullptr : &m_model->trialAt(rows.front().row());
    return trial && trial->isOk() ? trial : nullptr;
}

} // namespace clyde
