#include "gui/shell/panels.h"

#include "gui/forms/launch_panel.h"
#include "gui/forms/scrubber.h"
#include "gui/panels/build_log_panel.h"
#include "gui/panels/output_panel.h"
#include "gui/panels/problems_panel.h"
#include "gui/panels/timing_panel.h"
#include "gui/views/data_panel.h"
#include "gui/shell/dock_layout.h"
#include "gui/shell/workbench_context.h"

#include <QBoxLayout>
#include <QDockWidget>

namespace clyde {
namespace {

QWidget* makeDataWithScrubber(ExperimentContext& context)
{
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(new DataPanel(context), 1);
    layout->addWidget(new Scrubber(context));
    return page;
}

} // namespace

Panels::Panels(DockLayout& docks, EditorArea& editors, WorkbenchContext& context)
    : data(makeDataWithScrubber(context)), problems(new ProblemsPanel(&editors)), buildLog(new BuildLogPanel),
      output(new OutputPanel), timing(new TimingPanel)
{
    using Place = DockLayout::Place;
    docks.add("launch", QObject::tr("Launch"), new LaunchPanel(context), Place::UpperRight);
    docks.add("data", QObject::tr("Data"), data, Place::LowerRight);
    QDockWidget* problemsDock = docks.add("problems", QObject::tr("Problems"), problems, Place::Bottom);
    docks.add("buildLog", QObject::tr("Build Log"), buildLog, Place::Bottom);
    docks.add("output", QObject::tr("Output"), output, Place::Bottom);
    docks.add("timing", QObject::tr("Timing"), timing, Place::Bottom);

    QObject::connect(problems, &ProblemsPanel::summaryChanged, problemsDock, [panel = problems, problemsDock] {
        const int count = panel->problemCount();
        problemsDock->setWindowTitle(count == 0 ? QObject::tr("Problems") : QObject::tr("Problems (%1)").arg(count));
    });
}

} // namespace clyde
