#include "gui/theme/empty_state.h"

#include "gui/theme/theme.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace clyde {

EmptyState::EmptyState(const QString& iconName, const QString& title, const QString& hint, QWidget* parent)
    : QWidget(parent), m_icon(new QLabel), m_title(new QLabel), m_hint(new QLabel), m_buttons(new QHBoxLayout)
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(24, 6, 24, 6);
    layout->addStretch();
    for (QLabel* label : {m_icon, m_title, m_hint}) {
        label->setTextFormat(Qt::PlainText);
        label->setAlignment(Qt::AlignCenter);
        label->setWordWrap(true);
        layout->addWidget(label);
    }
    layout->addSpacing(4);
    layout->addLayout(m_buttons);
    layout->addStretch();
    m_buttons->addStretch();
    m_buttons->addStretch();

    QFont bold;
    bold.setBold(true);
    m_title->setFont(bold);
    m_hint->setTextInteractionFlags(Qt::TextSelectableByMouse);
    setTextColour(m_hint, Colour::Muted);
    setBackgroundColour(this, Colour::Base);
    connect(&Theme::instance(), &Theme::changed, this, &EmptyState::showIcon);
    setContent(iconName, title, hint);
}

void EmptyState::setContent(const QString& iconName, const QString& title, const QString& hint)
{
    m_iconName = iconName;
    m_title->setText(title);
    m_hint->setText(hint);
    setAccessibleName(title);
    setAccessibleDescription(hint);
    if (isVisible())
        showIcon();
}

QString EmptyState::title() const
{
    return m_title->text();
}

QString EmptyState::hint() const
{
    return m_hint->text();
}

QPushButton* EmptyState::addButton(const QString& text)
{
    auto* button = new QPushButton(text);
    m_buttons->insertWidget(m_buttons->count() - 1, button);
    return button;
}

QPushButton* EmptyState::addButton(QAction* action)
{
    QPushButton* button = addButton(action->iconText());
    button->setIcon(action->icon());
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

void EmptyState::resizeEvent(QResizeEvent*)
{
    showIcon();
}

void EmptyState::showIcon()
{
    constexpr int roomyHeight = 130;
    const bool shown = !m_iconName.isEmpty() && height() >= roomyHeight;
    m_icon->setVisible(shown);
    if (shown)
        m_icon->setPixmap(icon(m_iconName, Colour::Disabled).pixmap(QSize(32, 32), devicePixelRatio()));
}

} // namespace clyde
