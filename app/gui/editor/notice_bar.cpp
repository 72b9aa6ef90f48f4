#include "gui/editor/notice_bar.h"

#include "gui/editor/presentation.h"
#include "gui/theme/theme.h"

#include <QApplication>
#include <QBoxLayout>
#include <QKeyEvent>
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
    auto* cross = new QToolButton;
    cross->setIcon(icon("close", Colour::Muted));
    cross->setAutoRaise(true);
    cross->setAccessibleName(tr("Dismiss"));
    connect(cross, &QToolButton::clicked, this, &NoticeBar::dismiss);
    m_dismiss = cross;
    connect(&Theme::instance(), &Theme::changed, this, &NoticeBar::showSeverity);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 4, 4, 4);
    layout->addWidget(m_icon);
    layout->addWidget(m_label, 1);
    layout->addLayout(m_choices);
    layout->addWidget(m_dismiss);
    hide();
}

void NoticeBar::tell(Severity severity, const QString& text, const std::vector<Choice>& choices)
{
    while (const std::unique_ptr<QLayoutItem> item{m_choices->takeAt(0)}) {
        item->widget()->setParent(nullptr);
        item->widget()->hide(); // or the layout may yet show it, as a window of its own
        item->widget()->deleteLater();
    }
    for (const Choice& choice : choices) {
        auto* button = new QPushButton(choice.label);
        button->setFocusPolicy(Qt::TabFocus);
        button->setAutoDefault(true); // so that Enter presses it
        connect(button, &QPushButton::clicked, this, [this, act = choice.act] {
            dismiss();
            act();
        });
        m_choices->addWidget(button);
        // Puts it just before the cross.
        setTabOrder(m_dismiss, button);
        setTabOrder(button, m_dismiss);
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

void NoticeBar::tell(const Error& error)
{
    const QString text = QString::fromStdString(error.message);
    tell(Severity::Error, text.left(1).toUpper() + text.mid(1));
}

void NoticeBar::withdraw(const QString& told)
{
    if (text() == told)
        hide();
}

void NoticeBar::takeKeyboard()
{
    if (!isAncestorOf(QApplication::focusWidget()))
        m_hadKeyboard = QApplication::focusWidget();
    window()->setAttribute(Qt::WA_KeyboardFocusChange);
    (m_choices->isEmpty() ? m_dismiss : m_choices->itemAt(0)->widget())->setFocus(Qt::ShortcutFocusReason);
}

void NoticeBar::dismiss()
{
    if (m_hadKeyboard && isAncestorOf(QApplication::focusWidget()))
        m_hadKeyboard->setFocus();
    hide();
}

bool NoticeBar::event(QEvent* event)
{
    if ((event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride) ||
        static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape)
        return QWidget::event(event);
    if (event->type() == QEvent::KeyPress)
        dismiss();
    event->accept();
    return true;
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
