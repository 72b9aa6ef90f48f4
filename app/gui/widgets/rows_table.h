#pragma once

#include "gui/theme/colours.h"

#include <QAbstractTableModel>
#include <QTableView>

#include <functional>

namespace clyde {

/// Read-only rows whose text is made as it is shown, for a table or a combo box.
class RowsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    struct Cell {
        QString text;
        Colour ink = Colour::Text;
        const char* iconName = nullptr;
    };
    using CellSource = std::function<Cell(int row, int column)>;

    struct Heading {
        QString text;
        bool isFigure = false; ///< aligned to the right
    };

    /// With no headings, it has one column.
    explicit RowsModel(QObject* parent, QList<Heading> headings = {});

    void setRows(std::size_t count, CellSource source);

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_shown; }
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    /// Qt's views spend time on every row, so a very long list grows as it is scrolled.
    bool canFetchMore(const QModelIndex& parent) const override { return !parent.isValid() && m_shown < m_count; }
    void fetchMore(const QModelIndex& parent) override;

private:
    QList<Heading> m_headings;
    int m_count = 0;
    int m_shown = 0;
    CellSource m_source;
};

/// A table that looks and works like a list: whole rows, no grid, and columns that fit their contents.
class ListTable : public QTableView {
    Q_OBJECT

public:
    explicit ListTable(const QString& accessibleName);

    void fitColumns(int stretched);

protected:
    void changeEvent(QEvent* event) override;
    int sizeHintForColumn(int column) const override;

private:
    void sizeRows();
};

class RowsTable : public ListTable {
    Q_OBJECT

public:
    using Cell = RowsModel::Cell;

    RowsTable(const QString& accessibleName, QList<RowsModel::Heading> headings, int stretchedColumn);

    void setRows(std::size_t count, RowsModel::CellSource source) { m_model->setRows(count, std::move(source)); }

private:
    RowsModel* m_model;
};

} // namespace clyde
