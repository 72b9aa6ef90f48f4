#pragma once

#include <QWidget>

class QLabel;
class QSlider;

namespace clyde {

class Debugger;
class NoticeBar;
class TraceCommands;

/// Under the editor while a trace is open: the stepping buttons, the position, and what there is to say of the trace.
class StepBar : public QWidget {
    Q_OBJECT

public:
    StepBar(Debugger& debugger, const TraceCommands& commands);

private:
    void showState();
    void showNotes();
    void showPosition();

    Debugger& m_debugger;
    NoticeBar* m_notice;
    QSlider* m_slider;
    QLabel* m_position;
};

} // namespace clyde
