#pragma once

#include <QWidget>

#include <optional>

namespace clyde {

/// What a key asks of any view that zooms: a factor, or 0 to show everything. Nothing for other keys.
std::optional<double> zoomOfKey(int key);
/// (1, 0) for Right, (0, 1) for Down, and so on; null for other keys.
QPoint directionOfKey(int key);
bool isEnterKey(int key);
/// Black or white, whichever is easier to read on `ground`.
QColor inkOn(const QColor& ground);
/// As if `share` of `ink` lay over `ground`.
QColor blend(const QColor& ink, const QColor& ground, float share);

/// A drawing with a pointer that the mouse and the keyboard both move, and that may be zoomed and dragged.
class Canvas : public QWidget {
    Q_OBJECT

protected:
    explicit Canvas(const QString& accessibleName);

    /// The ground, and the frame that shows the keyboard focus, are there already.
    virtual void paint(QPainter& painter) = 0;
    /// With nothing, the mouse has left.
    virtual void pointAt(std::optional<QPointF> position) = 0;
    virtual void movePointer(QPoint direction, bool far) = 0;
    /// On Enter, and on a click that is no drag.
    virtual void pick() = 0;
    /// About `centre`, or else the pointer. A factor of 0 shows everything.
    virtual void zoomBy(double /*factor*/, std::optional<QPointF> /*centre*/) {}
    /// False if there is nothing to drag.
    virtual bool dragBy(QPointF /*distance*/) { return false; }

    void setPicksOnDoubleClick() { m_picksOnDoubleClick = true; }
    void keyPressEvent(QKeyEvent* event) override;

private:
    void paintEvent(QPaintEvent* event) final;
    bool event(QEvent* event) final;
    void moveMouse(const QMouseEvent& event);

    QPointF m_grabbed;
    bool m_isDragging = false;
    bool m_picksOnDoubleClick = false;
};

} // namespace clyde
