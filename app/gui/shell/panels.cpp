#include "gui/shell/panels.h"

#include "gui/forms/launch_panel.h"
#include "gui/forms/scrubber.h"
#include "gui/panels/build_log_panel.h"
#include "gui/panels/output_panel.h"
#include "gui/panels/problems_panel.h"
#include "gui/panels/timing_panel.h"
#include "gui/shell/dock_layout.h"
#include "gui/shell/workbench_context.h"
#include "gui/views/data_panel.h"
#include "gui/widgets/pages.h"

#include <QDockWidget>

namespace clyde {

Panels::Panels(DockLayout& docks, EditorArea& editors, WorkbenchContext& context)
    : launch(new LaunchPanel(context)), data(new DataPanel(context)), dataPage(new QWidget),
      problems(new ProblemsPanel(&editors)), buildLog(new BuildLogPanel), output(new OutputPanel),
      timing(new TimingPanel)
{
    stackParts(dataPage, {{data, 1}, {new Scrubber(context)}});
    context.setLookedAt([panel = data] { return panel->currentBuffer(); });
    using Place = DockLayout::Place;
    docks.add("launch", QObject::tr("Launch"), launch, Place::UpperRight);
    docks.add("data", QObject::tr("Data"), dataPage, Place::LowerRight);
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
