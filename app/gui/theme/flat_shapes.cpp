#include "gui/theme/flat_shapes.h"

#include "gui/theme/icons.h"

#include <QPainter>
#include <QTime>
#include <QTimer>
#include <QWidget>

namespace clyde::flat {

bool has(const QStyleOption* option, QStyle::State state)
{
    return (option->state & state) == state;
}

bool isHovered(const QStyleOption* option)
{
    return has(option, QStyle::State_Enabled | QStyle::State_MouseOver);
}

QColor accentOf(const QStyleOption* option)
{
    return colour(has(option, QStyle::State_Enabled) ? Colour::Accent : Colour::Disabled);
}

void drawBox(QPainter* painter, const QRectF& rect, const QBrush& fill, const QColor& outline, qreal radius)
{
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(outline);
    painter->setBrush(fill);
    painter->drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter->restore();
}

void drawRule(QPainter* painter, const QRect& rect, Qt::Edge edge, const QColor& ink, int width)
{
    QRect line = rect;
    if (edge == Qt::TopEdge)
        line.setHeight(width);
    else if (edge == Qt::BottomEdge)
        line.setTop(rect.bottom() + 1 - width);
    else
        line.setLeft(rect.right() + 1 - width);
    painter->fillRect(line, ink);
}

QRect centredIn(const QRect& rect, int width, int height)
{
    return QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {width, height}, rect);
}

void drawGlyph(QPainter* painter, const QStyleOption* option, const QRect& rect, const char* name, int side,
               Colour tint)
{
    icon(name, tint)
        .paint(painter, centredIn(rect, side, side), Qt::AlignCenter,
               has(option, QStyle::State_Enabled) ? QIcon::Normal : QIcon::Disabled);
}

QColor outlineOf(const QStyleOption* option)
{
    if (!has(option, QStyle::State_Enabled))
        return colour(Colour::Border);
    return colour(has(option, QStyle::State_HasFocus) ? Colour::Accent : Colour::StrongBorder);
}

void drawButton(QPainter* painter, const QStyleOption* option, bool flat)
{
    const bool down = has(option, QStyle::State_Sunken) || has(option, QStyle::State_On);
    if (!flat)
        drawBox(painter, option->rect, option->palette.button(), outlineOf(option));
    if (down)
        drawBox(painter, option->rect, colour(Colour::Selection), flat ? Qt::transparent : outlineOf(option));
    if (isHovered(option))
        drawBox(painter, option->rect, colour(Colour::Hover));
}

void drawCheck(QPainter* painter, const QStyleOption* option, bool round)
{
    const QRect box = centredIn(option->rect, 14, 14);
    const qreal radius = round ? 7 : 3;
    if (!(option->state & (QStyle::State_On | QStyle::State_NoChange)))
        return drawBox(painter, box, colour(Colour::Base), colour(Colour::Disabled), radius);
    drawBox(painter, box, accentOf(option), accentOf(option), radius);
    if (round)
        drawBox(painter, centredIn(box, 6, 6), colour(Colour::OnAccent), colour(Colour::OnAccent), 3);
    else
        icon(has(option, QStyle::State_On) ? "tick" : "minus", Colour::OnAccent).paint(painter, centredIn(box, 12, 12));
}

void drawTab(QPainter* painter, const QStyleOptionTab* tab)
{
    const bool below = tab->shape == QTabBar::RoundedSouth;
    drawRule(painter, tab->rect, below ? Qt::TopEdge : Qt::BottomEdge);
    if (has(tab, QStyle::State_Selected)) {
        painter->fillRect(tab->rect, colour(Colour::Base));
        drawRule(painter, tab->rect, Qt::BottomEdge, accentOf(tab), 2);
    } else if (isHovered(tab)) {
        painter->fillRect(tab->rect, colour(Colour::Hover));
    }
    if (has(tab, QStyle::State_HasFocus) && has(tab, QStyle::State_KeyboardFocusChange))
        drawBox(painter, tab->rect, Qt::NoBrush, colour(Colour::Accent), 2);
}

void drawDivider(QPainter* painter, const QRect& rect, const QColor& ink)
{
    const bool upright = rect.height() > rect.width();
    painter->fillRect(centredIn(rect, upright ? 1 : rect.width(), upright ? rect.height() : 1), ink);
}

void drawProgress(QPainter* painter, const QStyleOptionProgressBar* bar)
{
    QRectF done = bar->rect;
    if (bar->maximum > bar->minimum) {
        done.setWidth(done.width() * (1.0 * bar->progress - bar->minimum) / (1.0 * bar->maximum - bar->minimum));
    } else if (auto* widget = qobject_cast<QWidget*>(bar->styleObject)) {
        // With no known end, a piece sweeps along; each frame asks for the next, on a shared beat.
        const int now = QTime::currentTime().msecsSinceStartOfDay();
        const double phase = now % 1500 / 1500.0;
        done &= QRectF(done.x() + done.width() * (1.4 * phase - 0.4), done.y(), done.width() * 0.4, done.height());
        QTimer::singleShot(40 - now % 40, Qt::PreciseTimer, widget, qOverload<>(&QWidget::update));
    }
    if (done.width() > 1)
        drawBox(painter, done, bar->textVisible ? colour(Colour::Selection) : accentOf(bar));
}

void drawDockTitle(QPainter* painter, const QString& title, const QRect& rect)
{
    QFont font = painter->font();
    font.setBold(true);
    painter->save();
    painter->setFont(font);
    painter->setPen(colour(Colour::Muted));
    painter->drawText(rect.adjusted(6, 0, 0, 0), Qt::AlignVCenter | Qt::TextHideMnemonic, title);
    painter->restore();
}

void drawSlider(QPainter* painter, const QStyleOptionSlider* slider, const QRect& handle)
{
    const bool level = slider->orientation == Qt::Horizontal;
    const QRect track = centredIn(slider->rect, level ? slider->rect.width() : 4, level ? 4 : slider->rect.height());
    const QRect knob = centredIn(level ? QRect(handle.x(), track.y(), handle.width(), 4)
                                       : QRect(track.x(), handle.y(), 4, handle.height()),
                                 14, 14);
    QRect filled = track;
    level ? filled.setRight(knob.center().x()) : filled.setTop(knob.center().y());
    drawBox(painter, track, colour(Colour::StrongBorder), Qt::transparent, 2);
    drawBox(painter, filled, accentOf(slider), Qt::transparent, 2);
    drawBox(painter, knob, has(slider, QStyle::State_HasFocus) ? accentOf(slider) : colour(Colour::Raised),
            accentOf(slider), 7);
}

/// Scroll bars have no arrow buttons.
QRect scrollBarPart(const QStyleOptionSlider* bar, QStyle::SubControl part)
{
    const bool level = bar->orientation == Qt::Horizontal;
    const int length = level ? bar->rect.width() : bar->rect.height();
    const double page = bar->pageStep / qMax(1.0, 1.0 * bar->maximum - bar->minimum + bar->pageStep);
    const int thumb = qMin(length, qMax(28, qRound(page * length)));
    const int start = QStyle::sliderPositionFromValue(bar->minimum, bar->maximum, bar->sliderPosition, length - thumb,
                                                      bar->upsideDown);
    const auto span = [&](int from, int to) {
        return level ? QRect(from, 0, to - from, bar->rect.height()) : QRect(0, from, bar->rect.width(), to - from);
    };
    switch (part) {
    case QStyle::SC_ScrollBarGroove:
        return span(0, length);
    case QStyle::SC_ScrollBarSlider:
        return span(start, start + thumb);
    case QStyle::SC_ScrollBarSubPage:
        return span(0, start);
    case QStyle::SC_ScrollBarAddPage:
        return span(start + thumb, length);
    default:
        return {};
    }
}

void drawScrollBar(QPainter* painter, const QStyleOptionSlider* bar)
{
    painter->fillRect(bar->rect, bar->palette.base());
    if (bar->maximum > bar->minimum)
        drawBox(painter, scrollBarPart(bar, QStyle::SC_ScrollBarSlider).adjusted(2, 2, -2, -2),
                colour(isHovered(bar) || has(bar, QStyle::State_Sunken) ? Colour::Disabled : Colour::StrongBorder));
}

} // namespace clyde::flat
