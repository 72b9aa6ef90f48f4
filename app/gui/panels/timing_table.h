#pragma once

#include "plan/report.h"

#include <QAbstractTableModel>

namespace clyde {

/// "Upload x", "Kernel blur"
QString describeCommand(const CommandTiming& command);
QString durationText(std::uint64_t nanoseconds);

/// The times of a run: a row for each command on the queue, or for each step.
class TimingTable : public QAbstractTableModel {
    Q_OBJECT

public:
    enum class Rows { Commands, Steps };

    using QAbstractTableModel::QAbstractTableModel;

    /// `report` has run results, or is null.
    void show(ReportPointer report, Rows rows);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QStringList titles() const;

    ReportPointer m_report;
    Rows m_rows = Rows::Commands;
};

} // namespace clyde
