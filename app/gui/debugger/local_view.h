#pragma once

#include "gui/models/background_job.h"

#include <QWidget>

#include <cstdint>
#include <vector>

class QComboBox;

namespace clyde {

class CellGrid;
class Debugger;

/// One array in local memory as it stood at the present line, or at the barrier that comes next.
class LocalView : public QWidget {
    Q_OBJECT

public:
    explicit LocalView(Debugger& debugger);

    void showAtBarriers();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void listArrays();
    void refresh();

    Debugger& m_debugger;
    QComboBox* m_array;
    QComboBox* m_time;
    CellGrid* m_grid;
    std::vector<std::uint32_t> m_lastWrites;
    BackgroundJob m_reading;
};

} // namespace clyde
