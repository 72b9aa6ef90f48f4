#pragma once

#include "gui/models/background_job.h"
#include "tune/record.h"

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
    /// Sorting is done off the GUI thread, so the rows follow this and sort() a little later.
    void setRecord(const TuneRecordPointer& record);
    const TuneTrial& trialAt(int row) const { return m_record->trials[m_order[row]]; }
    /// -1 if it has not been tried.
    int rowOf(ConfigIndex index) const;
    int timeColumn() const { return m_record ? static_cast<int>(m_record->space.axes.size()) : 0; }
    int sortColumn() const { return m_sortColumn.value_or(timeColumn()); }
    Qt::SortOrder sortOrder() const { return m_sortOrder; }
    bool isBusy() const { return m_sorting.isBusy(); }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    QString textOf(const TuneTrial& trial, int column) const;
    void arrange();
    void show(const TuneRecordPointer& record, const TuneTrial* best, std::vector<std::uint32_t> order);

    TuneRecordPointer m_newest;
    TuneRecordPointer m_record; ///< on show
    const TuneTrial* m_best = nullptr;
    std::vector<std::uint32_t> m_order;
    std::optional<int> m_sortColumn; ///< by time, until the user chooses
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
    BackgroundJob m_sorting;
};

} // namespace clyde
