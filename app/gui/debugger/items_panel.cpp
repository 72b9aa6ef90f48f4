#include "gui/debugger/items_panel.h"

#include "base/checked.h"
#include "base/units.h"
#include "gui/debugger/cell_grid.h"
#include "gui/debugger/debugger.h"
#include "gui/debugger/group_view.h"
#include "gui/debugger/wording.h"
#include "gui/models/experiment_context.h"
#include "gui/theme/theme.h"
#include "gui/widgets/pages.h"
#include "gui/widgets/rows_table.h"
#include "plan/launches.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace clyde {
namespace {

/// Notes for each step the most passes of the innermost loop around it.
void countIterations(const LoopNest& loops, std::vector<std::uint64_t>& ofSteps)
{
    if (loops.innermost().step)
        ofSteps[*loops.innermost().step] = loops.mostIterations();
    for (const Sequence& inner : loops.innermost().group)
        countIterations(loops.within(inner), ofSteps);
}

/// One slice of the NDRange. A single row is wrapped between groups, into about a square.
CellGrid::Grid gridOf(const TracedLaunch& launch)
{
    const std::uint64_t count = launch.global[0] * launch.global[1];
    if (launch.global[1] > 1)
        return {count, launch.global[0], launch.local[0], launch.local[1]};
    const std::uint64_t side = std::bit_floor(static_cast<std::uint64_t>(std::sqrt(double(count))));
    if (side < launch.local[0] && launch.local[0] % side == 0)
        return {count, side, side, launch.local[0] / side};
    return {count, divideUp(side, launch.local[0]) * launch.local[0], launch.local[0], 1};
}

Id3 itemAt(const TracedLaunch& launch, std::uint64_t index, std::uint64_t z)
{
    return {launch.offset[0] + index % launch.global[0], launch.offset[1] + index / launch.global[0], z};
}

Id3 nearestItem(const TracedLaunch& launch, Id3 item)
{
    for (std::size_t axis = 0; axis < item.size(); ++axis)
        item[axis] = std::clamp(item[axis], launch.offset[axis], launch.offset[axis] + launch.global[axis] - 1);
    return item;
}

void showNumber(QDoubleSpinBox& box, std::uint64_t value, std::uint64_t first, std::uint64_t count, bool isShown)
{
    const QSignalBlocker blocker(box);
    box.setRange(double(first), double(first + count - 1));
    if (box.value() != double(value))
        box.setValue(double(value));
    box.setVisible(isShown);
}

std::uint64_t numberIn(const QDoubleSpinBox& box)
{
    return static_cast<std::uint64_t>(box.value());
}

} // namespace

std::shared_ptr<const Plan> planToTrace(const Debugger& debugger)
{
    const ReportPointer report =
        debugger.report() && !debugger.isStale() ? debugger.report() : debugger.context().prepared();
    return report && report->plan && launchCount(report->plan->sequence) > 0 ? report->plan : nullptr;
}

ItemsPanel::ItemsPanel(Debugger& debugger)
    : m_debugger(debugger), m_step(new QComboBox), m_iteration(addNumber(tr("Iteration"), "traceIteration")),
      m_number(addNumber(tr("Launch"), "traceLaunch")), m_ids{addNumber("x", "traceX"), addNumber("y", "traceY"),
                                                              addNumber("z", "traceZ")},
      m_title(new QLabel),
      m_map(new CellGrid(tr("Map of the NDRange"), CellGrid::Style::Map, CellGrid::Picking::OnEnter))
{
    m_map->setObjectName("rangeMap");
    m_step->setModel(new RowsModel(m_step));
    m_step->setObjectName("traceStep");
    m_step->setAccessibleName(tr("Step"));
    m_step->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_title->setContentsMargins(8, 0, 0, 4);
    m_title->setFixedHeight(m_step->sizeHint().height() + 4);
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    auto* row = new QHBoxLayout;
    row->setContentsMargins(6, 4, 6, 4);
    row->setSpacing(4);
    row->addWidget(m_step, 1);
    for (QWidget* number : {m_iteration, m_number, m_ids[0], m_ids[1], m_ids[2]})
        row->addWidget(number);
    auto* range = new QVBoxLayout;
    range->setSpacing(0);
    range->addWidget(m_title);
    range->addWidget(m_map, 1);
    auto* maps = new QHBoxLayout;
    maps->setSpacing(1);
    maps->addLayout(range, 2);
    maps->addWidget(new GroupView(debugger), 3);
    stackParts(this, {{row}, {maps, 1}});

    connect(m_step, &QComboBox::activated, this, [this](int step) {
        const std::uint64_t iteration = numberIn(*m_iteration);
        pickLaunch(findLaunch(*m_plan, step, iteration < m_iterations[step] ? iteration : 0));
    });
    connect(m_iteration, &QDoubleSpinBox::valueChanged, this,
            [this] { pickLaunch(findLaunch(*m_plan, m_launch.step, numberIn(*m_iteration))); });
    connect(m_number, &QDoubleSpinBox::valueChanged, this, [this] { pickLaunch(numberIn(*m_number) - 1); });
    for (QDoubleSpinBox* id : m_ids)
        connect(id, &QDoubleSpinBox::valueChanged, this, &ItemsPanel::pickTypedItem);
    connect(m_map, &CellGrid::picked, this,
            [this](std::uint64_t index) { m_debugger.pick(m_launch.number, itemAt(m_launch, index, m_item[2])); });
    connect(&debugger, &Debugger::moved, this, &ItemsPanel::refresh);
    connect(&debugger, &Debugger::stateChanged, this, &ItemsPanel::refresh);
    connect(&debugger.context(), &ExperimentContext::preparedChanged, this, &ItemsPanel::refresh);
    refresh();
}

/// A whole number that may be beyond an int.
QDoubleSpinBox* ItemsPanel::addNumber(const QString& name, const char* objectName)
{
    auto* box = new QDoubleSpinBox;
    box->setObjectName(objectName);
    box->setAccessibleName(name.size() == 1 ? tr("Global id, %1").arg(name) : name);
    box->setToolTip(box->accessibleName());
    box->setPrefix(name + ' ');
    box->setDecimals(0);
    box->setKeyboardTracking(false);
    return box;
}

void ItemsPanel::refresh()
{
    const std::shared_ptr<const Plan> plan = planToTrace(m_debugger);
    if (!plan)
        return;
    const std::uint64_t number = m_debugger.pickedLaunch();
    const Result<TracedLaunch> launch = tracedLaunch(*plan, number < launchCount(plan->sequence) ? number : 0);
    if (!launch)
        return;
    const bool isNewPlan = std::exchange(m_plan, plan) != plan;
    if (isNewPlan)
        listSteps();
    if (std::exchange(m_launch, *launch).number != launch->number || isNewPlan)
        showLaunch();
    m_item = nearestItem(m_launch, m_debugger.pickedItem());
    for (std::size_t axis = 0; axis < m_ids.size(); ++axis)
        showNumber(*m_ids[axis], m_item[axis], m_launch.offset[axis], m_launch.global[axis],
                   axis < m_launch.dimensions);
    showMap();
}

void ItemsPanel::listSteps()
{
    m_iterations.assign(m_plan->steps.size(), 0);
    countIterations(LoopNest(m_plan->sequence), m_iterations);
    static_cast<RowsModel*>(m_step->model())->setRows(m_plan->steps.size(), [plan = m_plan](int step, int) {
        return RowsModel::Cell{tr("Step %1: %2").arg(step + 1).arg(toQt(plan->steps[step].kernel))};
    });
}

void ItemsPanel::showLaunch()
{
    const std::uint64_t reachable = std::reduce(m_iterations.begin(), m_iterations.end());
    m_step->setCurrentIndex(static_cast<int>(m_launch.step));
    const std::uint64_t iterations = m_iterations[m_launch.step];
    showNumber(*m_iteration, m_launch.iteration, 0, iterations, iterations > 1);
    // With repeats inside repeats, a step and an iteration do not name every launch.
    const std::uint64_t launches = launchCount(m_plan->sequence);
    showNumber(*m_number, m_launch.number + 1, 1, launches, reachable < launches);
}

void ItemsPanel::showMap()
{
    const auto sizesOf = [this](const Id3& sizes) {
        return toQt(formatSizes(std::span(sizes).first(m_launch.dimensions)));
    };
    m_title->setText(tr("NDRange %1").arg(sizesOf(m_launch.global)));
    const auto nameOfCell = [launch = m_launch, z = m_item[2]](std::uint64_t index) {
        return toQt(launch.describe(itemAt(launch, index, z)));
    };
    m_map->setContents(
        {.grid = gridOf(m_launch),
         .fill = [](std::uint64_t) { return colour(Colour::Grid); },
         .text = [nameOfCell](std::uint64_t index) { return nameOfCell(index).remove('(').remove(')').remove(' '); },
         .describe =
             [nameOfCell, launch = m_launch, z = m_item[2]](std::uint64_t index) {
                 return tr("%1 in group %2")
                     .arg(nameOfCell(index), toQt(launch.describe(launch.groupOf(itemAt(launch, index, z)))));
             },
         .caption = tr("%1 of %2")
                        .arg(toQt(formatCount(volumeOf(m_launch.groupCounts()), "group")), sizesOf(m_launch.local))});
    m_map->setCurrent((m_item[1] - m_launch.offset[1]) * m_launch.global[0] + m_item[0] - m_launch.offset[0]);
}

void ItemsPanel::pickLaunch(const Result<std::uint64_t>& number)
{
    if (!number)
        return showLaunch();
    const Result<TracedLaunch> launch = tracedLaunch(*m_plan, *number);
    m_debugger.pick(*number, launch ? nearestItem(*launch, m_item) : m_item);
}

void ItemsPanel::pickTypedItem()
{
    m_debugger.pick(m_launch.number, {numberIn(*m_ids[0]), numberIn(*m_ids[1]), numberIn(*m_ids[2])});
}

} // namespace clyde
