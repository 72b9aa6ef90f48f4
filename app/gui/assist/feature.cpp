#include "gui/assist/feature.h"

#include "gui/assist/code_assistant.h"
#include "gui/assist/compiler_pane.h"
#include "gui/assist/live_analysis.h"
#include "gui/shell/outcome_presenter.h"

namespace clyde {

CodeAssistant& addAssistance(const WindowParts& parts)
{
    auto* live = new LiveAnalysis(parts.editors, parts.context, &parts.window);
    QObject::connect(live, &LiveAnalysis::diagnosed, &parts.presenter, &OutcomePresenter::showLiveDiagnostics);
    parts.docks.add("compiler", QObject::tr("Compiler"), new CompilerPane(parts.editors, parts.context),
                    DockLayout::Place::Bottom, false);
    auto* assistant = new CodeAssistant(parts.editors, parts.context, &parts.window);
    parts.menus.code->addActions(assistant->actions());
    return *assistant;
}

} // namespace clyde
