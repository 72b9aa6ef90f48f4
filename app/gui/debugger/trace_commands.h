#pragma once

#include <QObject>

class QAction;
class QMenu;

namespace clyde {

class Debugger;

/// The debugger's actions. It also gives each document its TraceLayer.
class TraceCommands : public QObject {
    Q_OBJECT

public:
    /// Fills `menu`.
    TraceCommands(Debugger& debugger, QMenu& menu);

    QAction* trace() const { return m_trace; }
    QAction* end() const { return m_end; }
    /// From the furthest backwards to the furthest forwards.
    const QList<QAction*>& moves() const { return m_moves; }

private:
    void addMoves();
    void addBreakpointsAndHeat();
    void enable();

    Debugger& m_debugger;
    QMenu& m_menu;
    QAction* m_trace;
    QAction* m_end;
    QList<QAction*> m_moves;
};

} // namespace clyde
