#pragma once

#include "plan/report.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QTreeView;

namespace clyde {

class TimelineView;
class TimingTable;

/// Where a run's time went: totals, a timeline, and a table of commands or of steps.
class TimingPanel : public QWidget {
    Q_OBJECT

public:
    explicit TimingPanel(QWidget* parent = nullptr);

    /// `report` has run results, or is null.
    void setReport(ReportPointer report);
    void setStale(bool stale);

private:
    void updateSummary();
    void updateTable();

    ReportPointer m_report;
    bool m_isStale = false;
    QLabel* m_summary;
    QComboBox* m_rows;
    TimelineView* m_timeline;
    TimingTable* m_model;
    QTreeView* m_table;
    QLabel* m_leftOut;
    QWidget* m_empty;
};

} // namespace clyde
