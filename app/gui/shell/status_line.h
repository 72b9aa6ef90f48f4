#pragma once

#include "plan/report.h"

#include <QStatusBar>
#include <QTimer>

class QLabel;

namespace clyde {

class BackgroundCheck;
class EditorArea;
class ProgressBar;
class WorkbenchContext;

/// "Build failed", "Crashed", ...
QString describeStatus(Status status);

/// The state of the build, the checks and the kernel time; progress on long work; the experiment and the caret.
class StatusLine : public QStatusBar {
    Q_OBJECT

public:
    StatusLine(WorkbenchContext& context, EditorArea& editors, const BackgroundCheck& check);

private:
    void showOutcome();
    void showWork();
    void showProgress(const QString& activity, double fraction);

    WorkbenchContext& m_context;
    const BackgroundCheck& m_check;
    QTimer m_delay;
    QString m_shownWork; ///< the activity of the job whose progress is shown
    QLabel* m_outcome;
    QLabel* m_activity;
    ProgressBar* m_progress;
    QLabel* m_experiment;
    QLabel* m_caret;
};

} // namespace clyde
