#pragma once

#include "gui/models/background_job.h"
#include "tune/record.h"

#include <QWidget>

class QComboBox;
class QTableView;

namespace clyde {

/// For each pair of values on two axes, the best time that any trial with them had. Untried values are left out.
class HeatMap : public QWidget {
    Q_OBJECT

public:
    HeatMap();

    void setRecord(const TuneRecordPointer& record);
    bool isBusy() const { return m_gathering.isBusy(); }

signals:
    void picked(clyde::ConfigIndex index);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Cells;
    class Model;

    void showAxes();
    void showCells(const std::shared_ptr<const Cells>& cells);

    TuneRecordPointer m_record;
    Model* m_model;
    QComboBox* m_across;
    QComboBox* m_down;
    QWidget* m_choosers;
    QTableView* m_cells;
    BackgroundJob m_gathering;
};

} // namespace clyde
