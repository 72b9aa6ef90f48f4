#pragma once

#include "gui/window/job.h"

#include <QObject>

namespace clyde {

class DockLayout;
class EditorArea;
class NoticeBar;
class WorkbenchContext;
struct Panels;

/// Passes each answer to the panels that show it, and says plainly when a run went wrong.
/// Only Run and Build bring a panel to the front.
class OutcomePresenter : public QObject {
    Q_OBJECT

public:
    OutcomePresenter(WorkbenchContext& context, EditorArea& editors, NoticeBar& banner, const Panels& panels,
                     DockLayout& docks);

private:
    void showActive();
    void showAnswer(const JobAnswerPointer& answer);
    void showDiagnostics(const JobAnswer& answer);
    void showBanner(const JobAnswer& answer);
    void bringForward(const JobAnswer& answer);
    void showRun();
    void showStale();

    WorkbenchContext& m_context;
    EditorArea& m_editors;
    NoticeBar& m_banner;
    const Panels& m_panels;
    DockLayout& m_docks;
    bool m_hasAdopted = false;
};

} // namespace clyde
