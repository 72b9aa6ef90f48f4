#include "gui/models/buffer_table_model.h"

#include "data/cell_text.h"
#include "gui/theme/colours.h"

#include <algorithm>
#include <cmath>

namespace clyde {
namespace {

QString differenceText(const Number& actual, const Number& expected)
{
    if (actual.isInteger() && expected.isInteger())
        return QString::fromStdString(Number(actual.toWhole().value_or(0) - expected.toWhole().value_or(0)).toString());
    return QString::number(actual.toDouble() - expected.toDouble(), 'g', 4);
}

} // namespace

BufferTableModel::BufferTableModel(QObject* parent) : QAbstractTableModel(parent)
{
    connect(&m_fetcher, &DataFetcher::finished, this, [this] {
        if (m_fetcher.failure())
            emit fetchFailed(QString::fromStdString(m_fetcher.failure()->message));
        announceValues();
    });
}

void BufferTableModel::setContents(Contents contents)
{
    const Array& array = *contents.sides.front().array;
    std::vector<Column> columns = columnsOf(array.type);
    const ColumnRange shown = contents.columns.value_or(ColumnRange{0, columns.size()});
    const bool sameForm = shape() == array.shape && contents.sides.size() == m_contents.sides.size() &&
                          contents.withDifference == m_contents.withDifference && shown.first == m_shown.first &&
                          shown.count == m_shown.count &&
                          std::ranges::equal(columns, m_columns, {}, &Column::scalar, &Column::scalar);
    if (!sameForm)
        beginResetModel();
    m_contents = std::move(contents);
    m_columns = std::move(columns);
    m_shown = shown;
    m_first = std::min(m_first, elementCount() - rowCount());
    m_cache.clear();
    if (sameForm)
        announceValues();
    else
        endResetModel();
}

void BufferTableModel::setHex(bool hex)
{
    m_hex = hex;
    announceValues();
}

std::uint64_t BufferTableModel::elementCount() const
{
    return m_contents.sides.empty() ? 0 : m_contents.sides.front().array->count();
}

Shape BufferTableModel::shape() const
{
    return m_contents.sides.empty() ? Shape() : m_contents.sides.front().array->shape;
}

void BufferTableModel::setFirstElement(std::uint64_t element)
{
    m_first = std::min(element, elementCount() - rowCount());
    announceValues();
}

void BufferTableModel::announceValues()
{
    if (rowCount() == 0)
        return;
    emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
    emit headerDataChanged(Qt::Vertical, 0, rowCount() - 1);
}

int BufferTableModel::sectionsPerColumn() const
{
    return static_cast<int>(m_contents.sides.size()) + (m_contents.withDifference ? 1 : 0);
}

int BufferTableModel::sectionOf(std::size_t column) const
{
    return firstSectionOf(column) + static_cast<int>(m_contents.sides.size()) - 1;
}

int BufferTableModel::firstSectionOf(std::size_t column) const
{
    const std::size_t shown = std::clamp(column, m_shown.first, m_shown.first + m_shown.count - 1) - m_shown.first;
    return static_cast<int>(shown * sectionsPerColumn());
}

std::size_t BufferTableModel::columnAt(int section) const
{
    return m_shown.first + section / sectionsPerColumn();
}

const BufferTableModel::Side& BufferTableModel::sideAt(int section) const
{
    return m_contents.sides[std::min<std::size_t>(section % sectionsPerColumn(), m_contents.sides.size() - 1)];
}

bool BufferTableModel::isDifference(int section) const
{
    return m_contents.withDifference && (section + 1) % sectionsPerColumn() == 0;
}

int BufferTableModel::usualLength(int section) const
{
    const std::size_t size = sizeOf(m_columns[columnAt(section)].scalar);
    return isDifference(section) ? 10 : size == 8 ? 24 : size >= 4 ? 15 : size == 2 ? 9 : 5;
}

int BufferTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(std::min<std::uint64_t>(elementCount(), windowRows));
}

int BufferTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_shown.count) * sectionsPerColumn();
}

bool BufferTableModel::isHere(int section) const
{
    const auto rowsOf = [this](const ArrayPointer& array) {
        const bool isRemote = array && array->stored.source() != nullptr;
        return isRemote ? array->stored.slice(m_first * array->type.size, rowCount() * array->type.size) : Bytes();
    };
    if (rowsOf(sideAt(section).array).isHere() && rowsOf(sideAt(section).markedAgainst.array).isHere())
        return true;
    std::vector<Bytes> parts;
    for (const Side& side : m_contents.sides)
        parts.insert(parts.end(), {rowsOf(side.array), rowsOf(side.markedAgainst.array)});
    return m_fetcher.require(std::move(parts));
}

BufferTableModel::Cell BufferTableModel::cellOf(const Array& array, const QModelIndex& index) const
{
    CachedElement& cached = m_cache[&array];
    if (cached.columns.empty())
        cached.columns = columnsOf(array.type);
    if (cached.index != m_first + index.row()) {
        cached.index = m_first + index.row();
        cached.bytes = array.read(cached.index, 1, cached.scratch).data();
    }
    const Column& column = cached.columns[columnAt(index.column())];
    return {column.scalar, cached.bytes + column.offset};
}

QString BufferTableModel::textAt(const QModelIndex& index) const
{
    if (!isHere(index.column()))
        return "…";
    const Side& side = sideAt(index.column());
    const Cell cell = cellOf(*side.array, index);
    if (isDifference(index.column()))
        return differenceText(cell.value(), cellOf(*side.markedAgainst.array, index).value());
    return QString::fromStdString(formatCell(cell.scalar, cell.bytes, m_hex));
}

bool BufferTableModel::isMarked(const QModelIndex& index) const
{
    const Side& side = sideAt(index.column());
    const Reference& reference = side.markedAgainst;
    if (!reference.array || !isHere(index.column()))
        return false;
    const Cell cell = cellOf(*side.array, index);
    return !matches(cell.scalar, cell.value(), cellOf(*reference.array, index).value(), reference.tolerance,
                    columnAt(index.column()));
}

QVariant BufferTableModel::colourAt(const QModelIndex& index) const
{
    if (!isHere(index.column()))
        return colour(Colour::Muted);
    if (isDifference(index.column()))
        return colour(isMarked(index) ? Colour::Error : Colour::Muted);
    const bool finite = std::isfinite(cellOf(*sideAt(index.column()).array, index).value().toDouble());
    return finite ? QVariant() : colour(Colour::NotFinite);
}

QString BufferTableModel::describe(const QModelIndex& index) const
{
    const Cell other = cellOf(*sideAt(index.column()).markedAgainst.array, index);
    return (m_contents.withDifference ? tr("Differs from %1") : tr("Changed from %1"))
        .arg(QString::fromStdString(formatCell(other.scalar, other.bytes, m_hex)));
}

QVariant BufferTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole:
        return textAt(index);
    case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    case Qt::ForegroundRole:
        return colourAt(index);
    case Qt::BackgroundRole:
        return isMarked(index) ? colour(m_contents.withDifference ? Colour::ErrorBackground : Colour::ChangedCell)
                               : QVariant();
    case Qt::ToolTipRole:
    case Qt::AccessibleDescriptionRole:
        return isMarked(index) ? describe(index) : QVariant();
    case MarkedRole:
        return !isDifference(index.column()) && isMarked(index);
    default:
        return {};
    }
}

QVariant BufferTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const bool across = orientation == Qt::Horizontal;
    if (section < 0 || section >= (across ? columnCount() : rowCount()))
        return {};
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole)
        return {};
    if (!across)
        return QString::fromStdString(fmt::format("{}", fmt::join(coordinatesOf(shape(), m_first + section), ", ")));
    const QString side = isDifference(section) ? tr("Difference") : sideAt(section).heading;
    const QString name = QString::fromStdString(m_columns[columnAt(section)].name);
    return name.isEmpty() ? side : name + ' ' + side.toLower();
}

Qt::ItemFlags BufferTableModel::flags(const QModelIndex& index) const
{
    const bool editable = index.isValid() && sideAt(index.column()).editable && isHere(index.column());
    return QAbstractTableModel::flags(index) | (editable ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

bool BufferTableModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (role != Qt::EditRole || !flags(index).testFlag(Qt::ItemIsEditable))
        return false;
    if (value.toString() == textAt(index))
        return true;
    const std::size_t column = columnAt(index.column());
    return commit(
        readCell(value.toString().toStdString(), m_columns[column].scalar, m_hex).map([&](const Number& number) {
            return std::vector<CellEdit>{{m_first + index.row(), column, number}};
        }));
}

bool BufferTableModel::commit(const Result<std::vector<CellEdit>>& edits)
{
    const Result<> done = edits.and_then(m_editor);
    if (!done)
        emit refused(QString::fromStdString(done.error().message));
    return done.has_value();
}

Result<std::vector<CellEdit>> BufferTableModel::pastedEdits(const std::string& text, const QModelIndexList& cells) const
{
    QModelIndexList targets = cells;
    targets.removeIf([this](const QModelIndex& cell) { return !sideAt(cell.column()).editable; });
    if (targets.isEmpty())
        return fail("only input cells can be edited");
    if (targets.size() > qsizetype(maxCellsPerEdit))
        return fail("at most {} cells can be edited at once", maxCellsPerEdit);
    const QModelIndex first = *std::min_element(targets.begin(), targets.end());
    auto edits = CLYDE_TRY(
        readPastedCells(text, *sideAt(first.column()).array, m_first + first.row(), columnAt(first.column()), m_hex));
    if (std::ranges::any_of(edits,
                            [this](const CellEdit& edit) { return edit.column - m_shown.first >= m_shown.count; }))
        return fail("the pasted values reach columns that are not shown");
    if (edits.size() > 1 || targets.size() == 1)
        return edits;
    edits.clear();
    for (const QModelIndex& cell : targets) {
        const Number value = CLYDE_TRY(readCell(text, m_columns[columnAt(cell.column())].scalar, m_hex));
        edits.push_back({m_first + cell.row(), columnAt(cell.column()), value});
    }
    return edits;
}

void BufferTableModel::paste(const QString& text, const QModelIndexList& cells)
{
    commit(pastedEdits(text.toStdString(), cells));
}

QString BufferTableModel::textOf(QModelIndexList cells) const
{
    std::sort(cells.begin(), cells.end());
    QString text;
    for (qsizetype i = 0; i < cells.size(); ++i) {
        if (i > 0)
            text += cells[i].row() == cells[i - 1].row() ? '\t' : '\n';
        text += textAt(cells[i]);
    }
    return text;
}

} // namespace clyde
