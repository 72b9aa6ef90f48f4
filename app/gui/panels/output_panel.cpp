#include "gui/panels/output_panel.h"

#include "base/text.h"
#include "base/units.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/theme.h"
#include "gui/widgets/pages.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QLabel>
#include <QPlainTextEdit>
#include <QToolButton>

namespace clyde {
namespace {

/// Removes the lines to show from the front of `rest`, and returns them folded.
std::string takeShownLines(std::string_view& rest)
{
    std::string shown;
    for (int lines = 0; lines < OutputPanel::maxLines && !rest.empty(); ++lines) {
        constexpr std::size_t mostBytes = 4 * OutputPanel::maxLineLength;
        std::string_view line = rest.substr(0, rest.substr(0, mostBytes).find('\n'));
        line = line.substr(0, byteCount(line, OutputPanel::maxLineLength));
        shown.append(lines == 0 ? "" : "\n").append(line);
        rest.remove_prefix(line.size());
        if (rest.starts_with('\n'))
            rest.remove_prefix(1);
    }
    return shown;
}

} // namespace

OutputPanel::OutputPanel(QWidget* parent)
    : QWidget(parent), m_text(new QPlainTextEdit), m_note(new QLabel), m_copy(new QToolButton),
      m_empty(new EmptyState("log", tr("Nothing printed"), tr("Call printf in a kernel, then press Run (F5).")))
{
    m_text->setObjectName("outputText");
    m_text->setAccessibleName(tr("Kernel output"));
    m_text->setReadOnly(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->setFont(monospaceFont());
    m_text->hide();
    m_note->setObjectName("outputNote");
    m_note->setWordWrap(true);
    m_note->setMargin(4);
    m_copy->setText(tr("Copy All"));
    m_copy->setAccessibleName(tr("Copy all output"));
    connect(m_copy, &QToolButton::clicked, this,
            [this] { QApplication::clipboard()->setText(QString::fromStdString(m_report->output)); });

    auto* footer = new QHBoxLayout;
    footer->addWidget(m_note, 1);
    footer->addWidget(m_copy);
    stackParts(this, {{m_text}, {m_empty, 1}, {footer}});
    updateNote();
}

void OutputPanel::setReport(ReportPointer report)
{
    m_report = std::move(report);
    m_isFilled = false;
    if (isVisible())
        fill();
}

void OutputPanel::setStale(bool stale)
{
    m_isStale = stale;
    setFaded(*m_text, stale);
    if (m_isFilled)
        updateNote();
}

void OutputPanel::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    if (!m_isFilled)
        fill();
}

void OutputPanel::fill()
{
    const std::string_view all = m_report ? std::string_view(m_report->output) : std::string_view();
    std::string_view rest = all;
    m_text->setPlainText(QString::fromStdString(takeShownLines(rest)));
    m_bytesShown = all.size() - rest.size();
    m_isFilled = true;
    m_text->setVisible(!all.empty());
    m_empty->setVisible(all.empty());
    updateNote();
}

void OutputPanel::updateNote()
{
    const std::uint64_t kept = m_report ? m_report->output.size() : 0;
    const std::uint64_t printed = m_report ? kept + m_report->outputBytesCut : 0;
    std::string note = m_isStale && printed > 0 ? "Stale: press F5 to run again. " : "";
    if (m_bytesShown < printed)
        note +=
            fmt::format("Output cut: this is the first {} of {}. ", formatBytes(m_bytesShown), formatBytes(printed));
    if (m_bytesShown < kept)
        note += fmt::format("Copy All gives {}.", formatBytes(kept));
    m_note->setText(QString::fromStdString(note));
    m_note->setVisible(!note.empty());
    m_copy->setVisible(!note.empty());
}

} // namespace clyde
