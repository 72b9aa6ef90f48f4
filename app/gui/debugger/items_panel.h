#pragma once

#include "trace/group_trace.h"

#include <QWidget>

#include <memory>

class QComboBox;
class QDoubleSpinBox;
class QLabel;

namespace clyde {

class CellGrid;
class Debugger;

/// The plan whose work-items can be picked now, or null.
std::shared_ptr<const Plan> planToTrace(const Debugger& debugger);

/// Chooses a launch, and a work-item on the map of its NDRange, beside that work-item's group.
class ItemsPanel : public QWidget {
    Q_OBJECT

public:
    explicit ItemsPanel(Debugger& debugger);

private:
    QDoubleSpinBox* addNumber(const QString& name, const char* objectName);
    void refresh();
    void listSteps();
    void showLaunch();
    void showMap();
    void pickLaunch(const Result<std::uint64_t>& number);
    void pickTypedItem();

    Debugger& m_debugger;
    std::shared_ptr<const Plan> m_plan;
    std::vector<std::uint64_t> m_iterations; ///< for each of its steps
    TracedLaunch m_launch;
    Id3 m_item{}; ///< within m_launch
    QComboBox* m_step;
    QDoubleSpinBox* m_iteration;
    QDoubleSpinBox* m_number;
    std::array<QDoubleSpinBox*, 3> m_ids;
    QLabel* m_title;
    CellGrid* m_map;
};

} // namespace clyde
