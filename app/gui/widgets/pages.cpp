#include "gui/widgets/pages.h"

#include <QBoxLayout>
#include <QGraphicsOpacityEffect>
#include <QWidget>

#include <utility>

namespace clyde {

QVBoxLayout* stackParts(QWidget* page, std::initializer_list<PagePart> parts)
{
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (const auto& [part, stretch] : parts) {
        if (const auto* widget = std::get_if<QWidget*>(&part))
            layout->addWidget(*widget, stretch);
        else
            layout->addLayout(std::get<QLayout*>(part), stretch);
    }
    return layout;
}

void setFaded(QWidget& results, bool faded)
{
    if (faded == (results.graphicsEffect() != nullptr))
        return;
    results.setGraphicsEffect(faded ? new QGraphicsOpacityEffect : nullptr);
    if (faded)
        static_cast<QGraphicsOpacityEffect*>(results.graphicsEffect())->setOpacity(0.5);
}

void orderTabs(const QWidget& page)
{
    QWidget* previous = nullptr;
    for (QWidget* widget : page.findChildren<QWidget*>())
        if ((widget->focusPolicy() & Qt::TabFocus) && !widget->focusProxy() && widget->window() == page.window())
            if (QWidget* before = std::exchange(previous, widget))
                QWidget::setTabOrder(before, widget);
}

} // namespace clyde
