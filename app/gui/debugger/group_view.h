#pragma once

#include "gui/models/background_job.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace clyde {

class CellGrid;
class Debugger;

/// The traced work-group on the present line: the branch that each work-item takes, or its value of one variable.
class GroupView : public QWidget {
    Q_OBJECT

public:
    explicit GroupView(Debugger& debugger);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void listChoices();
    void refresh();

    Debugger& m_debugger;
    QLabel* m_title;
    QComboBox* m_choice;
    CellGrid* m_grid;
    BackgroundJob m_reading;
};

} // namespace clyde
