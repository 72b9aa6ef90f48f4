#include "gui/debugger/rows_table.h"

#include <QHeaderView>

namespace clyde {

class RowsTable::Model : public QAbstractTableModel {
public:
    Model(QStringList headings, QObject* parent) : QAbstractTableModel(parent), m_headings(std::move(headings)) {}

    void setRows(int count, CellSource source)
    {
        beginResetModel();
        m_count = count;
        m_source = std::move(source);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : m_count; }
    int columnCount(const QModelIndex&) const override { return static_cast<int>(m_headings.size()); }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (role != Qt::DisplayRole && role != Qt::ForegroundRole)
            return {};
        const Cell cell = m_source(index.row(), index.column());
        if (role == Qt::DisplayRole)
            return cell.text;
        return cell.ink == Colour::Text ? QVariant() : QVariant(colour(cell.ink));
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_headings[section] : QVariant();
    }

private:
    QStringList m_headings;
    int m_count = 0;
    CellSource m_source;
};

RowsTable::RowsTable(const QString& accessibleName, const QStringList& headings, int stretchedColumn)
    : m_model(new Model(headings, this))
{
    QTableView::setModel(m_model);
    setAccessibleName(accessibleName);
    setFrameShape(NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setResizeContentsPrecision(64);
    horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    horizontalHeader()->setSectionResizeMode(stretchedColumn, QHeaderView::Stretch);
}

void RowsTable::setRows(std::size_t count, CellSource source)
{
    m_model->setRows(static_cast<int>(count), std::move(source));
}

} // namespace clyde
