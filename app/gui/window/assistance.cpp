#include "gui/window/assistance.h"

#include "gui/assist/code_assistant.h"
#include "gui/assist/compiler_pane.h"
#include "gui/assist/live_analysis.h"
#include "gui/window/main_window.h"

namespace clyde {

QList<QAction*> addAssistance(MainWindow& window, const DeviceSelection& devices, OutcomePresenter& presenter,
                              DockLayout& docks)
{
    WorkbenchContext& context = window.context();
    const SubjectSource subject = [&context, &devices]() -> std::optional<Subject> {
        std::optional<Request> request = context.request();
        if (!request)
            return std::nullopt;
        DeviceList list = devices.list();
        const auto device = std::ranges::find(list.devices, devices.currentId(), &DeviceInfo::id);
        return Subject{std::move(*request), device == list.devices.end() ? plainDevice() : std::move(*device)};
    };

    auto* live = new LiveAnalysis(window.editors(), subject, &window);
    QObject::connect(&context, &WorkbenchContext::requestChanged, live, &LiveAnalysis::refresh);
    QObject::connect(live, &LiveAnalysis::diagnosed, &presenter, &OutcomePresenter::showLiveDiagnostics);

    auto* pane = new CompilerPane(window.editors(), subject);
    docks.add("compiler", QObject::tr("Compiler"), pane, DockLayout::Place::Bottom);
    QObject::connect(&context, &WorkbenchContext::activeChanged, pane, &CompilerPane::refresh);
    QObject::connect(&context, &WorkbenchContext::answered, pane,
                     [pane](const JobAnswerPointer& answer) { pane->follow(answer->report); });
    return (new CodeAssistant(window.editors(), subject, &window))->actions();
}

} // namespace clyde
