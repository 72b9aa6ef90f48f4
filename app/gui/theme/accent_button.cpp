#include "gui/theme/accent_button.h"

#include "gui/theme/flat_shapes.h"
#include "gui/theme/icons.h"

#include <QStylePainter>

namespace clyde {

AccentButton::AccentButton(const QString& iconName, const QString& text)
    : QPushButton(clyde::icon(iconName, Colour::OnAccent), text)
{
    setAttribute(Qt::WA_Hover);
}

void AccentButton::paintEvent(QPaintEvent*)
{
    QStyleOptionButton option;
    initStyleOption(&option);
    option.palette.setColor(QPalette::ButtonText, colour(Colour::OnAccent));
    QStylePainter painter(this);
    flat::drawBox(&painter, rect(),
                  flat::accentOf(&option).darker(isDown()                   ? 125
                                                 : flat::isHovered(&option) ? 112
                                                                            : 100));
    if (hasFocus())
        flat::drawBox(&painter, rect().adjusted(2, 2, -2, -2), Qt::NoBrush, colour(Colour::OnAccent), 2);
    painter.drawControl(QStyle::CE_PushButtonLabel, option);
}

} // namespace clyde
