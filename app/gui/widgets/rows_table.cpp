#include "gui/widgets/rows_table.h"

#include "gui/theme/icons.h"

#include <QEvent>
#include <QHeaderView>

#include <algorithm>

namespace clyde {
namespace {

constexpr int rowsInBatch = 1 << 16;

} // namespace

RowsModel::RowsModel(QObject* parent, QList<Heading> headings)
    : QAbstractTableModel(parent), m_headings(std::move(headings))
{
    if (m_headings.isEmpty())
        m_headings.resize(1);
}

void RowsModel::setRows(std::size_t count, CellSource source)
{
    beginResetModel();
    m_count = static_cast<int>(count);
    m_shown = std::min(m_count, rowsInBatch);
    m_source = std::move(source);
    endResetModel();
}

int RowsModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_headings.size());
}

void RowsModel::fetchMore(const QModelIndex& parent)
{
    if (!canFetchMore(parent))
        return;
    const int more = std::min(m_count - m_shown, rowsInBatch);
    beginInsertRows({}, m_shown, m_shown + more - 1);
    m_shown += more;
    endInsertRows();
}

QVariant RowsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    if (role == Qt::TextAlignmentRole)
        return headerData(index.column(), Qt::Horizontal, role);
    if (role != Qt::DisplayRole && role != Qt::ForegroundRole && role != Qt::DecorationRole)
        return {};
    const Cell cell = m_source(index.row(), index.column());
    if (role == Qt::DecorationRole)
        return cell.iconName ? icon(cell.iconName, cell.ink) : QVariant();
    if (role == Qt::ForegroundRole)
        return cell.ink == Colour::Text ? QVariant() : colour(cell.ink);
    return cell.text;
}

QVariant RowsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::TextAlignmentRole)
        return int((m_headings[section].isFigure ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    return role == Qt::DisplayRole ? m_headings[section].text : QVariant();
}

ListTable::ListTable(const QString& accessibleName)
{
    setAccessibleName(accessibleName);
    setFrameShape(NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setResizeContentsPrecision(32);
    sizeRows();
}

void ListTable::fitColumns(int stretched)
{
    horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    horizontalHeader()->setSectionResizeMode(stretched, QHeaderView::Stretch);
}

void ListTable::sizeRows()
{
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
}

void ListTable::changeEvent(QEvent* event)
{
    QTableView::changeEvent(event);
    if (event->type() == QEvent::FontChange)
        sizeRows();
}

/// With no grid, room must part the columns.
int ListTable::sizeHintForColumn(int column) const
{
    return QTableView::sizeHintForColumn(column) + fontMetrics().height();
}

RowsTable::RowsTable(const QString& accessibleName, QList<RowsModel::Heading> headings, int stretchedColumn)
    : ListTable(accessibleName), m_model(new RowsModel(this, std::move(headings)))
{
    QTableView::setModel(m_model);
    fitColumns(stretchedColumn);
}

} // namespace clyde
