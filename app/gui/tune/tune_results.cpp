#include "gui/tune/tune_results.h"

#include "gui/theme/icons.h"
#include "gui/tune/heat_map.h"
#include "gui/tune/trials_model.h"
#include "gui/widgets/rows_table.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QScrollBar>

namespace clyde {
namespace {

void showSorting(QHeaderView& header, int column, Qt::SortOrder order)
{
    const QSignalBlocker unheard(header);
    header.setSortIndicator(column, order);
}

} // namespace

TuneResults::TuneResults()
    : m_model(new TrialsModel(this)), m_table(makeTable("tuneTable", tr("Configurations"))),
      m_pinned(makeTable("tuneTimes", tr("Times of the configurations"))), m_heatMap(new HeatMap)
{
    m_pinned->setSelectionModel(m_table->selectionModel());
    m_pinned->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn); // so that both have as many rows
    auto* tables = new QWidget;
    auto* row = new QHBoxLayout(tables);
    row->setContentsMargins({});
    row->setSpacing(2);
    row->addWidget(m_table, 1);
    row->addWidget(m_pinned);
    m_pinned->hide();
    tables->setFocusProxy(m_table);

    setDocumentMode(true);
    setAccessibleName(tr("Results"));
    addTab(tables, icon("table"), tr("Table"));
    addTab(m_heatMap, icon("image"), tr("Heat map"));

    for (const auto& [from, to] : {std::pair(m_table, m_pinned), std::pair(m_pinned, m_table)}) {
        connect(from->verticalScrollBar(), &QScrollBar::valueChanged, to->verticalScrollBar(), &QScrollBar::setValue);
        connect(from->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this,
                [header = to->horizontalHeader()](int column, Qt::SortOrder order) {
                    showSorting(*header, column, order);
                });
    }
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &TuneResults::selectionChanged);
    connect(m_model, &TrialsModel::modelReset, this, [this] {
        for (const ListTable* table : {m_table, m_pinned})
            showSorting(*table->horizontalHeader(), m_model->sortColumn(), m_model->sortOrder());
        arrangeColumns();
    });
    connect(m_heatMap, &HeatMap::picked, this,
            [this](ConfigIndex index) { m_table->selectRow(m_model->rowOf(index)); });
}

ListTable* TuneResults::makeTable(const char* name, const QString& title)
{
    auto* table = new ListTable(title);
    table->setModel(m_model);
    table->setObjectName(name);
    table->setAccessibleDescription(tr("S sorts by the current column."));
    table->setAlternatingRowColors(true);
    table->setSortingEnabled(true);
    QAction* sort = table->addAction(tr("Sort by This Column"), Qt::Key_S, this, [table] {
        const QHeaderView* header = table->horizontalHeader();
        const int column = std::max(table->currentIndex().column(), 0);
        const bool reverses =
            header->sortIndicatorSection() == column && header->sortIndicatorOrder() == Qt::AscendingOrder;
        table->sortByColumn(column, reverses ? Qt::DescendingOrder : Qt::AscendingOrder);
    });
    sort->setShortcutContext(Qt::WidgetShortcut);
    table->setContextMenuPolicy(Qt::ActionsContextMenu);
    return table;
}

void TuneResults::resizeEvent(QResizeEvent* event)
{
    QTabWidget::resizeEvent(event);
    arrangeColumns();
}

void TuneResults::arrangeColumns()
{
    if (m_model->columnCount() == 0)
        return;
    int names = 0;
    for (ListTable* table : {m_table, m_pinned})
        table->fitColumns(m_model->columnCount() - 1);
    for (int column = 0; column < m_model->timeColumn(); ++column)
        names += m_table->columnWidth(column);
    const int measures = std::min(21 * fontMetrics().height(), 3 * width() / 4);
    const bool pins = names + measures > width();
    for (int column = 0; column < m_model->columnCount(); ++column) {
        m_table->setColumnHidden(column, pins && column >= m_model->timeColumn());
        m_pinned->setColumnHidden(column, column < m_model->timeColumn());
    }
    m_table->setVerticalScrollBarPolicy(pins ? Qt::ScrollBarAlwaysOff : Qt::ScrollBarAsNeeded);
    m_table->setHorizontalScrollBarPolicy(pins ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAsNeeded);
    m_pinned->setFixedWidth(measures);
    m_pinned->setVisible(pins);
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
