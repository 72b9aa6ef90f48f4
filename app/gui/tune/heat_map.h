#pragma once

#include "workflows/tune/record.h"

#include <QWidget>

class QComboBox;
class QTableView;

namespace clyde {

/// For each pair of values on two axes, the best time that any trial with them had.
class HeatMap : public QWidget {
    Q_OBJECT

public:
    HeatMap();

    void setRecord(const TuneRecordPointer& record);

signals:
    void picked(clyde::ConfigIndex index);

private:
    class Model;

    void showAxes();

    TuneRecordPointer m_record;
    Model* m_model;
    QComboBox* m_across;
    QComboBox* m_down;
    QWidget* m_choosers;
    QTableView* m_cells;
};

} // namespace clyde
