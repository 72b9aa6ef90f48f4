#pragma once

#include "gui/theme/colours.h"

#include <QTableView>

#include <functional>

namespace clyde {

/// A read-only list with columns, whose text is made as it is shown.
class RowsTable : public QTableView {
    Q_OBJECT

public:
    struct Cell {
        QString text;
        Colour ink = Colour::Text;
    };
    using CellSource = std::function<Cell(int row, int column)>;

    RowsTable(const QString& accessibleName, const QStringList& headings, int stretchedColumn);

    void setRows(std::size_t count, CellSource source);

private:
    class Model;
    Model* m_model;
};

} // namespace clyde
