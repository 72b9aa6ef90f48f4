#pragma once

#include "workflows/tune/record.h"

#include <QTabWidget>

class QTableView;

namespace clyde {

class HeatMap;
class TrialsModel;

/// A search's trials, as a table and as a heat map.
class TuneResults : public QTabWidget {
    Q_OBJECT

public:
    TuneResults();

    void setRecord(const TuneRecordPointer& record);
    /// Null unless the user has picked one that is right.
    const TuneTrial* selected() const;

signals:
    void selectionChanged();

private:
    TrialsModel* m_model;
    QTableView* m_table;
    HeatMap* m_heatMap;
};

} // namespace clyde
