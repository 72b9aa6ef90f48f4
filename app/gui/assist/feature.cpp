#include "gui/assist/feature.h"

#include "gui/assist/code_assistant.h"
#include "gui/assist/compiler_pane.h"
#include "gui/assist/live_analysis.h"
#include "gui/shell/device_selection.h"
#include "gui/shell/dock_layout.h"
#include "gui/shell/menus.h"
#include "gui/shell/outcome_presenter.h"
#include "gui/shell/workbench_context.h"

#include <QMainWindow>
#include <QMenu>

namespace clyde {

void addAssistance(const WindowParts& parts)
{
    WorkbenchContext& context = parts.context;
    const DeviceSelection& devices = parts.devices;
    const SubjectSource subject = [&context, &devices]() -> std::optional<Subject> {
        std::optional<Request> request = context.backgroundRequest();
        if (!request)
            return std::nullopt;
        DeviceList list = devices.list();
        const auto device = std::ranges::find(list.devices, devices.currentId(), &DeviceInfo::id);
        return Subject{std::move(*request), device == list.devices.end() ? plainDevice() : std::move(*device)};
    };

    auto* live = new LiveAnalysis(parts.editors, subject, &parts.window);
    context.addBackgroundEngine(live->engine());
    QObject::connect(&context, &WorkbenchContext::requestChanged, live, &LiveAnalysis::refresh);
    QObject::connect(live, &LiveAnalysis::diagnosed, &parts.presenter, &OutcomePresenter::showLiveDiagnostics);

    auto* pane = new CompilerPane(parts.editors, subject);
    parts.docks.add("compiler", QObject::tr("Compiler"), pane, DockLayout::Place::Bottom, false);
    QObject::connect(pane, &CompilerPane::engineMade, &context,
                     [&context](Engine* engine) { context.addBackgroundEngine(*engine); });
    QObject::connect(&context, &WorkbenchContext::activeChanged, pane, &CompilerPane::refresh);
    QObject::connect(&context, &WorkbenchContext::answered, pane,
                     [pane](const JobAnswerPointer& answer) { pane->follow(answer->report); });
    parts.menus.code->addActions((new CodeAssistant(parts.editors, subject, &parts.window))->actions());
}

} // namespace clyde
