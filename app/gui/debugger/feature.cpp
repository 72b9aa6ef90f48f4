#include "gui/debugger/feature.h"

#include "gui/debugger/debugger.h"
#include "gui/debugger/items_panel.h"
#include "gui/debugger/memory_panel.h"
#include "gui/debugger/origin_panel.h"
#include "gui/debugger/step_bar.h"
#include "gui/debugger/trace_commands.h"
#include "gui/debugger/trace_page.h"
#include "gui/debugger/variables_panel.h"
#include "gui/shell/outcome_presenter.h"
#include "gui/views/data_panel.h"

#include <QLayout>

namespace clyde {
namespace {

void addDebuggerDocks(Debugger& debugger, DockLayout& docks)
{
    using Place = DockLayout::Place;
    const auto add = [&](const char* name, const QString& title, Place place, TracePage::Recipe recipe) {
        auto* page = new TracePage(debugger, std::move(recipe));
        docks.add(name, title, page, place, false);
        return page;
    };
    const QString hint = QObject::tr("Press Trace (Ctrl+T) to step through a work-item.");
    const auto hasTrace = [&debugger] { return debugger.recording() != nullptr; };
    TracePage* variables = add("traceVariables", QObject::tr("Variables"), Place::UpperRight,
                               {hint, hasTrace, [&debugger] { return new VariablesPanel(debugger); }});
    TracePage* items = add("traceItems", QObject::tr("Work-items"), Place::LowerRight,
                           {hint, [&debugger] { return planToTrace(debugger) != nullptr; },
                            [&debugger] { return new ItemsPanel(debugger); }, true});
    TracePage* memory = add("traceMemory", QObject::tr("Memory"), Place::LowerRight,
                            {hint, hasTrace, [&debugger] { return new MemoryPanel(debugger); }});
    TracePage* origin =
        add("traceOrigin", QObject::tr("Origin"), Place::Bottom,
            {QObject::tr("Right-click an output cell or pixel, or press F4 on it, to ask where its value came from."),
             [&debugger] { return !debugger.chain().empty(); }, [&debugger] { return new OriginPanel(debugger); }});

    QObject::connect(&debugger, &Debugger::traceAsked, items, [=, &docks] {
        const bool staysOnMemory = docks.isInFront(memory);
        for (const TracePage* page : {variables, memory, staysOnMemory ? memory : items})
            docks.reveal(page);
    });
    QObject::connect(&debugger, &Debugger::memoryAsked, memory, [=, &docks] { docks.reveal(memory); });
    QObject::connect(&debugger, &Debugger::originAsked, origin, [=, &docks] {
        docks.reveal(variables);
        docks.reveal(origin);
        docks.openBehind(items);
        docks.openBehind(memory);
    });
    QObject::connect(&debugger, &Debugger::stateChanged, items, [=, &debugger, &docks] {
        if (!debugger.isOpen())
            for (const TracePage* page : {variables, items, memory, origin})
                docks.conceal(page);
    });
}

void addDebuggerCommands(const WindowParts& parts, Debugger& debugger)
{
    const auto* commands = new TraceCommands(debugger, *parts.menus.trace);
    parts.workflowButtons.add(needExperiment(commands->trace(), parts.context));
    QWidget* centre = parts.window.centralWidget();
    QObject::connect(&debugger, &Debugger::stateChanged, centre,
                     [centre, commands, &debugger, bar = QPointer<StepBar>()]() mutable {
                         if (!bar)
                             centre->layout()->addWidget(bar = new StepBar(debugger, *commands));
                         bar->setVisible(debugger.isOpen());
                     });
}

} // namespace

Debugger& addDebugger(const WindowParts& parts)
{
    auto* debugger = new Debugger(parts.context, parts.editors);
    const auto askOrigin = [debugger](const std::string& buffer, std::uint64_t index,
                                      std::optional<std::size_t> column) {
        debugger->askOrigin({buffer, index, column});
    };
    QObject::connect(&parts.presenter, &OutcomePresenter::originAsked, debugger, askOrigin);
    QObject::connect(parts.panels.data, &DataPanel::originAsked, debugger, askOrigin);
    addDebuggerDocks(*debugger, parts.docks);
    addDebuggerCommands(parts, *debugger);
    return *debugger;
}

} // namespace clyde
