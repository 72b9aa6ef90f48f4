#include "gui/bench/feature.h"

#include "gui/bench/bench_panel.h"
#include "gui/bench/history_panel.h"
#include "gui/widgets/lazy_page.h"
#include "gui/views/data_panel.h"
#include "gui/widgets/commands.h"
#include "gui/shell/dock_layout.h"
#include "gui/shell/menus.h"
#include "gui/shell/run_tool_bar.h"
#include "gui/shell/workbench_context.h"

#include <QMainWindow>
#include <QMenu>

namespace clyde {
namespace {

QAction* addRunCommand(const WindowParts& parts, const QString& name, const QString& iconName, const QString& text,
                       const QKeySequence& keys)
{
    QAction* action = makeCommand(&parts.window, name, iconName, text, keys);
    parts.menus.run->insertAction(parts.toolBar.findChild<QAction*>("stop"), action);
    return action;
}

} // namespace

void addBench(const WindowParts& parts)
{
    WorkbenchContext& context = parts.context;
    DockLayout& docks = parts.docks;
    auto* controller = new BenchController(context, parts.engine);
    auto* keeper = new HistoryKeeper(context);
    QObject::connect(controller, &BenchController::finished, keeper, [keeper](const BenchResultPointer& result) {
        keeper->add(result->bench.report.experimentPath, historyEntriesOf(result->bench, result->request));
    });
    context.setLookedAt([panel = parts.window.findChild<DataPanel*>()] { return panel->currentBuffer(); });

    auto* benchPage =
        new LazyPage<BenchPanel>([controller, &devices = parts.devices] { return new BenchPanel(*controller, devices); });
    auto* historyPage = new LazyPage<HistoryPanel>(
        [keeper, &context, &editors = parts.editors] { return new HistoryPanel(*keeper, context, editors); });
    docks.add("benchDock", QObject::tr("Bench"), benchPage, DockLayout::Place::LowerRight, false);
    docks.add("historyDock", QObject::tr("History"), historyPage, DockLayout::Place::Bottom, false);

    QAction* bench = addRunCommand(parts, "bench", "timing", QObject::tr("Be&nch"), Qt::CTRL | Qt::Key_M);
    bench->setToolTip(QObject::tr("Time the experiment and its variants until the median is stable (Ctrl+M)"));
    parts.toolBar.insertAction(parts.toolBar.findChild<QAction*>("live"), bench);
    QObject::connect(bench, &QAction::triggered, benchPage, [benchPage, historyPage, &docks] {
        docks.reveal(benchPage);
        docks.openBehind(historyPage);
        benchPage->panel().start();
    });
    const auto enable = [bench, controller, &context] {
        bench->setEnabled(!context.experimentPath().empty() && !controller->isBusy());
    };
    QObject::connect(controller, &BenchController::changed, bench, enable);
    enable();

    QAction* history =
        addRunCommand(parts, "history", "history", QObject::tr("&History of Runs"), Qt::CTRL | Qt::ALT | Qt::Key_H);
    QObject::connect(history, &QAction::triggered, historyPage, [historyPage, &docks] {
        docks.reveal(historyPage);
        historyPage->panel().setFocus();
    });
}

} // namespace clyde
