#pragma once

#include "gui/course/wiring.h"

#include <QWidget>

namespace clyde {

/// One stage of a Wiring: a row of work-items, with what they read above it and what they wrote below.
/// The mouse or the arrow keys choose a work-item, and a click or Enter picks it.
class WiringView : public QWidget {
    Q_OBJECT

public:
    WiringView();

    void present(std::shared_ptr<const Wiring> wiring, std::size_t stage);
    QSize sizeHint() const override;

signals:
    void described(const QString& text);
    void picked(std::uint64_t launch, const clyde::Id3& item);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    const std::vector<Wiring::Lane>& lanes() const { return m_wiring->stages[m_stage].lanes; }
    /// The room for a lane's cells, or with null for the work-items'.
    QRectF rowOf(const Wiring::Lane* lane) const;
    std::vector<QRectF> itemCells() const;
    std::optional<std::size_t> itemNear(double x) const;
    void choose(std::size_t item);
    void paintWires(QPainter& painter, const Wiring::Lane& lane) const;
    void paintLane(QPainter& painter, const Wiring::Lane& lane) const;
    void paintName(QPainter& painter, const QRectF& row, const QString& name, bool isBelow) const;

    std::shared_ptr<const Wiring> m_wiring;
    std::size_t m_stage = 0;
    std::size_t m_item = 0;
};

} // namespace clyde
