#pragma once

#include "diagnostics/diagnostic.h"

#include <QAbstractItemModel>

#include <vector>

namespace clyde {

/// Who reported it, in a word or two.
QString describeOrigin(Origin origin);

/// Diagnostics as a tree: errors, warnings and notes, each in their given order, then one row that holds the noise.
class ProblemsModel : public QAbstractItemModel {
public:
    enum Column { MessageColumn, PlaceColumn, OriginColumn, ColumnCount };

    using QAbstractItemModel::QAbstractItemModel;

    void setDiagnostics(Diagnostics diagnostics);
    const Diagnostic* diagnosticAt(const QModelIndex& index) const;
    /// Of top-level rows that are not noise.
    int count(Severity severity) const;
    int problemCount() const { return m_problemCount; }

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& = {}) const override { return ColumnCount; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Node {
        const Diagnostic* diagnostic;
        std::size_t parent;
        std::size_t firstChild = 0;
    };

    const Node& nodeAt(const QModelIndex& index) const { return m_nodes[index.isValid() ? index.internalId() : 0]; }

    Diagnostic m_root;
    std::vector<Node> m_nodes{{&m_root, 0}}; ///< breadth first, so that siblings are neighbours
    int m_problemCount = 0;
};

} // namespace clyde
