#pragma once

#include "gui/models/background_job.h"
#include "gui/panels/report_dialog.h"
#include "workflows/run.h"

class QPlainTextEdit;

namespace clyde {

/// Explains a build log from someone else's device, against the files of `request`, which may have none.
class PasteLogDialog : public ReportDialog {
    Q_OBJECT

public:
    PasteLogDialog(Request request, EditorArea& editors);

    QPlainTextEdit* log() const { return m_log; }

private:
    PasteLogDialog(Request request, EditorArea& editors, QPlainTextEdit* log);
    void explain();

    Request m_request;
    std::uint64_t m_requestRevision;
    QPlainTextEdit* m_log;
    BackgroundJob m_explaining;
};

} // namespace clyde
