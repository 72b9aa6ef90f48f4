#pragma once

#include "gui/models/background_job.h"
#include "workspace/experiment_job.h"

#include <QObject>

namespace clyde {

class NoticeBar;
class WorkbenchContext;

/// Saves the active experiment's run as a web page. Results that are missing or stale are first made anew.
class ReportExport : public QObject {
    Q_OBJECT

public:
    ReportExport(WorkbenchContext& context, NoticeBar& notice, QWidget& window);

    void askWhereToSave();

private:
    void save(const QString& path);
    void takeAnswer(const JobAnswerPointer& answer);
    void write(const ReportPointer& run, const QString& path);

    WorkbenchContext& m_context;
    NoticeBar& m_notice;
    QWidget& m_window;
    QString m_awaitedPath; ///< where the run under way is to be saved
    QString m_toldSaved;   ///< the notice of the newest report
    JobAnswerPointer m_check;
    BackgroundJob m_writing{BackgroundJob::Length::Long};
};

} // namespace clyde
