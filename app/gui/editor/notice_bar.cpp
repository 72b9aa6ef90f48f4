#include "gui/editor/notice_bar.h"

#include "gui/editor/presentation.h"
#include "gui/theme/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

namespace clyde {

NoticeBar::NoticeBar(QWidget* parent)
    : QWidget(parent), m_icon(new QLabel), m_label(new QLabel), m_choices(new QHBoxLayout)
{
    m_label->setTextFormat(Qt::PlainText);
    m_label->setWordWrap(true);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_label->setMinimumWidth(120);
    auto* dismiss = new QToolButton;
    dismiss->setIcon(icon("close", Colour::Muted));
    dismiss->setAutoRaise(true);
    dismiss->setAccessibleName(tr("Dismiss"));
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(&Theme::instance(), &Theme::changed, this, &NoticeBar::showSeverity);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 4, 4, 4);
    layout->addWidget(m_icon);
    layout->addWidget(m_label, 1);
    layout->addLayout(m_choices);
    layout->addWidget(dismiss);
    hide();
}

void NoticeBar::tell(Severity severity, const QString& text, const std::vector<Choice>& choices)
{
    while (const std::unique_ptr<QLayoutItem> item{m_choices->takeAt(0)}) {
        item->widget()->setParent(nullptr);
        item->widget()->deleteLater();
    }
    for (const Choice& choice : choices) {
        auto* button = new QPushButton(choice.label);
        connect(button, &QPushButton::clicked, this, [this, act = choice.act] {
            hide();
            act();
        });
        m_choices->addWidget(button);
    }
    const int usualWidth = 48 * fontMetrics().height();
    const bool isCramped =
        parentWidget() && parentWidget()->isVisible() && parentWidget()->width() < usualWidth && text.size() > 80;
    m_choices->setDirection(isCramped ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    m_severity = severity;
    m_label->setText(text);
    setAccessibleName(text);
    setBackgroundColour(this, backgroundOf(severity));
    showSeverity();
    show();
}

QString NoticeBar::text() const
{
    return isHidden() ? QString() : m_label->text();
}

void NoticeBar::showSeverity()
{
    m_icon->setPixmap(iconOf(m_severity).pixmap(QSize(16, 16), devicePixelRatio()));
}

} // namespace clyde
