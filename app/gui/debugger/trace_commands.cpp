#include "gui/debugger/trace_commands.h"

#include "gui/debugger/breakpoints.h"
#include "gui/debugger/debugger.h"
#include "gui/debugger/trace_layer.h"
#include "gui/editor/code_editor.h"
#include "gui/editor/editor_area.h"
#include "gui/models/experiment_context.h"
#include "gui/widgets/commands.h"

#include <QAction>
#include <QMenu>

namespace clyde {

TraceCommands::TraceCommands(Debugger& debugger, QMenu& menu)
    : QObject(&debugger), m_debugger(debugger), m_menu(menu),
      m_trace(add("trace", "trace", tr("&Trace"), Qt::CTRL | Qt::Key_T, [&debugger] { debugger.start(); })),
      m_end(
          add("endTrace", "close", tr("&End Trace"), Qt::CTRL | Qt::SHIFT | Qt::Key_T, [&debugger] { debugger.end(); }))
{
    m_trace->setToolTip(tr("Step through a work-item, forwards and backwards (Ctrl+T)"));
    addMoves();
    addBreakpointsAndHeat();
    connect(&debugger, &Debugger::stateChanged, this, &TraceCommands::enable);
    connect(&debugger, &Debugger::recordingChanged, this, &TraceCommands::enable);
    connect(&debugger.context(), &ExperimentContext::preparedChanged, this, &TraceCommands::enable);
    enable();
}

QAction* TraceCommands::add(const QString& name, const QString& iconName, const QString& text, const QKeySequence& keys,
                            const std::function<void()>& work)
{
    QAction* action = makeCommand(&m_menu, name, iconName, text, keys);
    m_menu.addAction(action);
    connect(action, &QAction::triggered, this, work);
    return action;
}

void TraceCommands::addMoves()
{
    struct Move {
        const char* name;
        const char* forwards;
        const char* backwards;
        QKeyCombination keys;
        std::optional<Stride> stride;
    };
    const Move moves[] = {{"step-over", "Step &Over", "Step &Back", Qt::Key_F10, Stride::Over},
                          {"step-into", "Step &Into", "Step Back I&nto", Qt::Key_F11, Stride::Into},
                          {"step-out", "Step O&ut", "Step B&ack Out", Qt::SHIFT | Qt::Key_F11, Stride::Out},
                          {"continue", "&Continue to Breakpoint", "&Reverse to Breakpoint", Qt::Key_F6, {}}};
    for (const Direction direction : {Direction::Forwards, Direction::Backwards}) {
        const bool forwards = direction == Direction::Forwards;
        m_menu.addSeparator();
        for (const Move& move : moves) {
            const QString name = QString(move.name) + (forwards ? "" : "-back");
            const QKeyCombination withControl(move.keys.keyboardModifiers() | Qt::ControlModifier, move.keys.key());
            QAction* action =
                add(name, name, tr(forwards ? move.forwards : move.backwards), forwards ? move.keys : withControl,
                    [this, stride = move.stride, direction] {
                        stride ? m_debugger.step(*stride, direction) : m_debugger.runToBreakpoint(direction);
                    });
            m_moves.insert(forwards ? m_moves.size() : 0, action);
        }
    }
}

void TraceCommands::addBreakpointsAndHeat()
{
    EditorArea& editors = m_debugger.editors();
    m_menu.addSeparator();
    add("toggleBreakpoint", {}, tr("Toggle Break&point"), Qt::Key_F9, [&editors] {
        if (CodeEditor* editor = editors.current() ? editors.current()->editor() : nullptr)
            toggleBreakpoint(*editor, editor->lineAt(editor->caret()));
    });
    add("clearBreakpoints", {}, tr("C&lear Breakpoints"), Qt::CTRL | Qt::SHIFT | Qt::Key_F9,
        [&editors] { clearBreakpoints(editors); });
    m_menu.addSeparator();
    QAction* heat = m_menu.addAction(tr("&Heat Gutter"));
    heat->setCheckable(true);
    heat->setChecked(true);
    connect(&editors, &EditorArea::documentOpened, this,
            [this, heat](Document* document) { new TraceLayer(m_debugger, *document, *heat); });
}

void TraceCommands::enable()
{
    m_trace->setEnabled(!m_debugger.context().experimentPath().empty());
    m_end->setEnabled(m_debugger.isOpen());
    for (QAction* move : m_moves)
        move->setEnabled(m_debugger.canStep());
}

} // namespace clyde
