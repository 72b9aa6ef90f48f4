#include "gui/widgets/canvas.h"

#include "gui/theme/colours.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>

#include <cmath>

namespace clyde {

std::optional<double> zoomOfKey(int key)
{
    if (key == Qt::Key_Plus || key == Qt::Key_Equal)
        return 2;
    if (key == Qt::Key_Minus)
        return 0.5;
    return key == Qt::Key_0 || key == Qt::Key_Home ? std::optional(0.0) : std::nullopt;
}

QPoint directionOfKey(int key)
{
    return {int(key == Qt::Key_Right) - int(key == Qt::Key_Left), int(key == Qt::Key_Down) - int(key == Qt::Key_Up)};
}

bool isEnterKey(int key)
{
    return key == Qt::Key_Return || key == Qt::Key_Enter;
}

QColor inkOn(const QColor& ground)
{
    // At this relative luminance, both have the same contrast.
    constexpr double evenLuminance = 0.179;
    const auto linear = [](double level) { return std::pow(level, 2.2); };
    const double luminance =
        0.2126 * linear(ground.redF()) + 0.7152 * linear(ground.greenF()) + 0.0722 * linear(ground.blueF());
    return luminance > evenLuminance ? Qt::black : Qt::white;
}

QColor blend(const QColor& ink, const QColor& ground, float share)
{
    return QColor::fromRgbF(std::lerp(ground.redF(), ink.redF(), share),
                            std::lerp(ground.greenF(), ink.greenF(), share),
                            std::lerp(ground.blueF(), ink.blueF(), share));
}

Canvas::Canvas(const QString& accessibleName)
{
    setAccessibleName(accessibleName);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void Canvas::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(rect(), colour(Colour::Base));
    if (hasFocus()) {
        painter.setPen(colour(Colour::Accent));
        painter.drawRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5));
    }
    paint(painter);
}

bool Canvas::event(QEvent* event)
{
    switch (event->type()) {
    case QEvent::Wheel: {
        const auto* wheel = static_cast<QWheelEvent*>(event);
        zoomBy(std::exp2(wheel->angleDelta().y() / 240.0), wheel->position());
        pointAt(wheel->position());
        return true;
    }
    case QEvent::MouseButtonPress:
        m_grabbed = static_cast<QMouseEvent*>(event)->position();
        m_isDragging = false;
        return true;
    case QEvent::MouseMove:
        moveMouse(*static_cast<QMouseEvent*>(event));
        return true;
    case QEvent::MouseButtonRelease:
    case QEvent::MouseButtonDblClick: {
        const auto* click = static_cast<QMouseEvent*>(event);
        const bool isDouble = event->type() == QEvent::MouseButtonDblClick;
        pointAt(click->position());
        if (click->button() == Qt::LeftButton && !m_isDragging && isDouble == m_picksOnDoubleClick)
            pick();
        return true;
    }
    case QEvent::Leave:
        pointAt(std::nullopt);
        return true;
    default:
        return QWidget::event(event);
    }
}

void Canvas::moveMouse(const QMouseEvent& event)
{
    const QPointF distance = event.position() - m_grabbed;
    if (event.buttons() != Qt::NoButton &&
        (m_isDragging || distance.manhattanLength() > QApplication::startDragDistance()) && dragBy(distance)) {
        m_isDragging = true;
        m_grabbed = event.position();
    }
    pointAt(event.position());
}

void Canvas::keyPressEvent(QKeyEvent* event)
{
    if (const std::optional<double> factor = zoomOfKey(event->key()))
        zoomBy(*factor, std::nullopt);
    else if (const QPoint direction = directionOfKey(event->key()); !direction.isNull())
        movePointer(direction, event->modifiers().testFlag(Qt::ControlModifier));
    else if (isEnterKey(event->key()) || event->key() == Qt::Key_Space)
        pick();
    else
        QWidget::keyPressEvent(event);
}

} // namespace clyde
