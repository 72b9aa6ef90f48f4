#pragma once

#include "profile/advice.h"

#include <QWidget>

namespace clyde {

/// Draws the lanes of one warp, over the sectors or the banks that they touch.
class WarpView : public QWidget {
    Q_OBJECT

public:
    WarpView();

    /// With nothing, it hides.
    void present(const std::optional<WarpPicture>& picture);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString caption() const;
    QRectF laneCell(std::size_t lane) const;
    void paintSectors(QPainter& painter, const QRectF& area) const;
    void paintBanks(QPainter& painter, const QRectF& area) const;

    WarpPicture m_picture;
};

} // namespace clyde
