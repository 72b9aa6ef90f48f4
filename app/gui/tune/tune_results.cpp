#include "gui/tune/tune_results.h"

#include "gui/theme/icons.h"
#include "gui/tune/heat_map.h"
#include "gui/tune/trials_model.h"
#include "gui/widgets/rows_table.h"

#include <QHeaderView>

namespace clyde {

TuneResults::TuneResults()
    : m_model(new TrialsModel(this)), m_table(new ListTable(tr("Configurations"))), m_heatMap(new HeatMap)
{
    m_table->setModel(m_model);
    m_table->setObjectName("tuneTable");
    m_table->setAccessibleDescription(tr("S sorts by the current column."));
    m_table->setAlternatingRowColors(true);
    m_table->setSortingEnabled(true);
    QHeaderView* header = m_table->horizontalHeader();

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
    connect(m_model, &TrialsModel::modelReset, this, [this, header] {
        if (m_model->columnCount() == 0)
            return;
        m_table->fitColumns(m_model->columnCount() - 1);
        const QSignalBlocker unheard(header);
        header->setSortIndicator(m_model->sortColumn(), m_model->sortOrder());
    });
    connect(m_heatMap, &HeatMap::picked, this,
            [this](ConfigIndex index) { m_table->selectRow(m_model->rowOf(index)); });
}

void TuneResults::setRecord(const TuneRecordPointer& record)
{
    m_model->setRecord(record);
    m_heatMap->setRecord(record);
}

bool TuneResults::isBusy() const
{
    return m_model->isBusy() || m_heatMap->isBusy();
}

const TuneTrial* TuneResults::selected() const
{
    const QModelIndexList rows = m_table->selectionModel()->selectedRows();
    const TuneTrial* trial = rows.isEmpty() ? nullptr : &m_model->trialAt(rows.front().row());
    return trial && trial->isOk() ? trial : nullptr;
}

} // namespace clyde
