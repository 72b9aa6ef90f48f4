#pragma once

#include "gui/editor/notice_bar.h"
#include "workspace/experiment_job.h"

#include <QTimer>

namespace clyde {

class WorkbenchContext;

/// Tells in the banner how a check ended, and offers a smaller size for one that is slow or was stopped.
class CheckNotices : public QObject {
    Q_OBJECT

public:
    CheckNotices(WorkbenchContext& context, NoticeBar& banner);

    /// For a check that has begun. False if it failed in a way that is best told as for a run.
    bool tellOutcome(const JobAnswer& answer);

private:
    void followWork();
    std::vector<NoticeBar::Choice> smallerChecks(const Plan* plan);

    WorkbenchContext& m_context;
    NoticeBar& m_banner;
    QTimer m_slow;
    bool m_wasChecking = false;
};

} // namespace clyde
