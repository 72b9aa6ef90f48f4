#include "gui/panels/problem_details.h"

#include "gui/editor/editor_area.h"
#include "gui/editor/presentation.h"
#include "gui/theme/theme.h"
#include "gui/widgets/controls.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollBar>

namespace clyde {

ProblemDetails::ProblemDetails(EditorArea* editors) : m_editors(editors), m_text(makeLabel()), m_fixes(new QVBoxLayout)
{
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_fixes->setAlignment(Qt::AlignTop);
    auto* page = new QWidget;
    auto* layout = new QHBoxLayout(page);
    layout->setContentsMargins(10, 6, 6, 6);
    layout->addWidget(m_text, 1);
    layout->addLayout(m_fixes);
    setWidget(page);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setAccessibleName(tr("Help for the selected problem"));
    hide();
}

void ProblemDetails::present(const Diagnostic* diagnostic, bool withMessage)
{
    while (const std::unique_ptr<QLayoutItem> item{m_fixes->takeAt(0)}) {
        item->widget()->setParent(nullptr);
        item->widget()->hide(); // or the layout may yet show it, as a window of its own
        item->widget()->deleteLater();
    }
    if (!diagnostic)
        return hide();
    const QString text = QString::fromStdString((withMessage ? diagnostic->message + '\n' : "") + diagnostic->help);
    const bool quotesCode = text.contains(QRegularExpression("\n[ \t~]*\\^"));
    m_text->setFont(quotesCode ? monospaceFont() : font());
    m_text->setText(text.left(20'000).trimmed());
    for (const Fix& fix : diagnostic->fixes) {
        auto* button = new QPushButton(icon("fix"), asLabel(fix.title));
        const auto enable = [this, button, fix] { button->setEnabled(m_editors->canApply(fix)); };
        enable();
        connect(m_editors, &EditorArea::textChanged, button, enable);
        connect(button, &QPushButton::clicked, this, [this, fix] { m_editors->applyFix(fix); });
        m_fixes->addWidget(button);
        button->show();
    }
    setVisible(!m_text->text().isEmpty() || !diagnostic->fixes.empty());
}

int ProblemDetails::heightFor(int width) const
{
    return qMax(widget()->heightForWidth(width - verticalScrollBar()->sizeHint().width()),
                m_fixes->sizeHint().height() + 12);
}

} // namespace clyde
