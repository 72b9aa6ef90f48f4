#include "gui/panels/paste_log_dialog.h"

#include "gui/editor/editor_area.h"
#include "gui/theme/theme.h"
#include "workflows/explain_log.h"

#include <QPlainTextEdit>

namespace clyde {
namespace {

QString introduceLog(const Request& request)
{
    if (request.files.empty())
        return PasteLogDialog::tr("Paste what any OpenCL driver printed. Open the kernel first to have it marked too.");
    return PasteLogDialog::tr("Paste what any OpenCL driver printed. It is read against %1.")
        .arg(QString::fromStdString(fileNameOf(request.files.front())));
}

} // namespace

PasteLogDialog::PasteLogDialog(Request request, EditorArea& editors)
    : PasteLogDialog(std::move(request), editors, new QPlainTextEdit)
{
}

PasteLogDialog::PasteLogDialog(Request request, EditorArea& editors, QPlainTextEdit* log)
    : ReportDialog(tr("Paste Build Log"), introduceLog(request), log, editors), m_request(std::move(request)),
      m_requestRevision(editors.revision()), m_log(log)
{
    m_log->setAccessibleName(tr("Build log"));
    m_log->setFont(monospaceFont());
    m_log->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_log->setTabChangesFocus(true);
    connect(m_log, &QPlainTextEdit::textChanged, this, &PasteLogDialog::explain);
    showNothing("paste", tr("No log yet"), tr("Press Ctrl+V to paste one above."));
}

void PasteLogDialog::explain()
{
    m_explaining.start([this, log = m_log->toPlainText(), request = m_request](const std::stop_token&) {
        return [this, report = std::make_shared<const Report>(explainLog(log.toStdString(), request))] {
            if (report->diagnostics.empty())
                showNothing("success", tr("No problems"), tr("This log holds no errors or warnings."));
            else
                showReport(report, m_requestRevision);
        };
    });
}

} // namespace clyde
