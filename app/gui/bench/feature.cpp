#include "gui/bench/feature.h"

#include "gui/bench/bench_panel.h"
#include "gui/bench/history_panel.h"
#include "gui/forms/launch_panel.h"
#include "gui/widgets/lazy_page.h"

namespace clyde {

BenchAgainst addBench(const WindowParts& parts)
{
    WorkbenchContext& context = parts.context;
    DockLayout& docks = parts.docks;
    auto* controller = new BenchController(context);
    auto* keeper = new HistoryKeeper(context);
    QObject::connect(controller, &BenchController::finished, keeper,
                     [keeper](const BenchReport& bench, const Request& request) {
                         keeper->add(bench.report.experimentPath, historyEntriesOf(bench, request));
                     });

    auto* benchPage = new LazyPage<BenchPanel>(
        [controller, &devices = parts.devices] { return new BenchPanel(*controller, devices); });
    auto* historyPage = new LazyPage<HistoryPanel>(
        [keeper, &context, &editors = parts.editors] { return new HistoryPanel(*keeper, context, editors); });
    docks.add("benchDock", QObject::tr("Bench"), benchPage, DockLayout::Place::LowerRight, false);
    docks.add("historyDock", QObject::tr("History"), historyPage, DockLayout::Place::Bottom, false);

    const CommandSpec command{"bench", "timing", QObject::tr("Be&nch"), Qt::CTRL | Qt::Key_M,
                              QObject::tr("Time the experiment and its variants until the median is stable")};
    QAction* bench = parts.workflowMenu.add(command, benchPage, [benchPage, historyPage, &docks] {
        docks.reveal(benchPage);
        docks.openBehind(historyPage);
        benchPage->panel().start();
    });
    parts.workflowButtons.add(bench);
    QObject::connect(parts.panels.launch, &LaunchPanel::benchAsked, bench, &QAction::trigger);
    const auto enable = [bench, controller, &context] {
        bench->setEnabled(!context.experimentPath().empty() && !controller->isBusy());
    };
    QObject::connect(controller, &BenchController::changed, bench, enable);
    enable();

    const CommandSpec history{"history", "history", QObject::tr("&History of Runs"), Qt::CTRL | Qt::ALT | Qt::Key_H};
    parts.workflowMenu.add(history, historyPage, [historyPage, &docks] {
        docks.reveal(historyPage);
        historyPage->panel().setFocus();
    });
    return [benchPage, controller, &docks](const TextOverlay& before) {
        docks.reveal(benchPage);
        controller->start({.before = before});
    };
}

} // namespace clyde
