#pragma once

#include <QStyledItemDelegate>

namespace clyde {

/// Leaves a gap between columns that are sized to their contents.
class SpacedCells : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        return QStyledItemDelegate::sizeHint(option, index).grownBy({0, 0, option.fontMetrics.height() / 2, 0});
    }
};

} // namespace clyde
