#pragma once

#include "gui/views/buffer_view.h"

#include <QTimer>

namespace clyde {

class StatusLabel;

/// The line under a buffer's views: its statistics, and whatever the view has to say.
class DataFooter : public QWidget {
    Q_OBJECT

public:
    DataFooter();

    void describe(const BufferData& buffer, const BufferView::Side& side, std::optional<ColumnRange> columns);
    /// In place of the buffer's note, for a while. An error takes the whole line.
    void say(const QString& message, bool isError = false);
    bool isBusy() const { return m_job.isBusy(); }

private:
    StatusLabel* m_statistics;
    StatusLabel* m_message;
    QString m_subject;
    QString m_note;
    bool m_passes = false;
    QString m_hint; ///< beside the statistics, while there is nothing else to say
    QTimer m_messageTimer;
    BackgroundJob m_job{BackgroundJob::Length::Long};
};

} // namespace clyde
