#pragma once

#include "workflows/tune/record.h"

#include <QAbstractTableModel>

namespace clyde {

/// "Wrong result", "Crashed", ...
QString describeVerdict(TuneVerdict verdict);

/// A row for each trial: its configuration, its time and its status.
class TrialsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    /// For a later record of the same search, rows are added and moved, so that a selection stays with its trial.
    void setRecord(const TuneRecordPointer& record);
    const TuneTrial& trialAt(int row) const { return m_record->trials[m_order[row]]; }
    /// -1 if it has not been tried.
    int rowOf(ConfigIndex index) const;
    int timeColumn() const { return m_record ? static_cast<int>(m_record->space.axes.size()) : 0; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    enum class Measure { Time, Relative, Runs, Status };

    QString textOf(const TuneTrial& trial, int column) const;
    double sortKey(const TuneTrial& trial, int column) const;

    TuneRecordPointer m_record;
    const TuneTrial* m_best = nullptr;
    std::vector<std::size_t> m_order;
    int m_sortColumn = 0;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace clyde
