#include "gui/debugger/trace_commands.h"

#include "gui/debugger/breakpoints.h"
#include "gui/debugger/debugger.h"
#include "gui/debugger/trace_layer.h"
#include "gui/editor/code_editor.h"
#include "gui/editor/editor_area.h"
#include "gui/widgets/commands.h"

#include <QAction>
#include <QMenu>

namespace clyde {

TraceCommands::TraceCommands(Debugger& debugger, QMenu& menu) : QObject(&debugger), m_debugger(debugger), m_menu(menu)
{
    const ActionGroup group{&menu};
    m_trace = group.add(
        {"trace", "trace", tr("&Trace"), Qt::CTRL | Qt::Key_T, tr("Step through a work-item, forwards and backwards")},
        this, [&debugger] { debugger.start(); });
    m_end = group.add({"endTrace", "close", tr("&End Trace"), Qt::CTRL | Qt::SHIFT | Qt::Key_T}, this,
                      [&debugger] { debugger.end(); });
    addMoves();
    addBreakpointsAndHeat();
    connect(&debugger, &Debugger::stateChanged, this, &TraceCommands::enable);
    connect(&debugger, &Debugger::recordingChanged, this, &TraceCommands::enable);
    enable();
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
            QAction* action = ActionGroup{&m_menu}.add(
                {name, name, tr(forwards ? move.forwards : move.backwards), forwards ? move.keys : withControl}, this,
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
    const ActionGroup group{&m_menu};
    group.add({"toggleBreakpoint", {}, tr("Toggle Break&point"), Qt::Key_F9}, this, [&editors] {
        if (CodeEditor* editor = editors.current() ? editors.current()->editor() : nullptr)
            toggleBreakpoint(*editor, editor->lineAt(editor->caret()));
    });
    group.add({"clearBreakpoints", {}, tr("C&lear Breakpoints"), Qt::CTRL | Qt::SHIFT | Qt::Key_F9}, this,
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
    m_end->setEnabled(m_debugger.isOpen());
    for (QAction* move : m_moves)
        move->setEnabled(m_debugger.canStep());
}

} // namespace clyde
