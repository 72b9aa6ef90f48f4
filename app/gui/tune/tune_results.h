#pragma once

#include "tune/record.h"

#include <QTabWidget>

namespace clyde {

class HeatMap;
class ListTable;
class TrialsModel;

/// A search's trials, as a table and as a heat map.
class TuneResults : public QTabWidget {
    Q_OBJECT

public:
    TuneResults();

    void setRecord(const TuneRecordPointer& record);
    /// Whether the views have yet to catch up with the record.
    bool isBusy() const;
    /// Null unless the user has picked one that is right.
    const TuneTrial* selected() const;

signals:
    void selectionChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    ListTable* makeTable(const char* name, const QString& title);
    void arrangeColumns();

    TrialsModel* m_model;
    ListTable* m_table;
    ListTable* m_pinned; ///< beside it, with the times and statuses, while the names need scrolling
    HeatMap* m_heatMap;
};

} // namespace clyde
