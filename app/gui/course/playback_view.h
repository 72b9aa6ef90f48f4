#pragma once

#include "gui/course/playback.h"
#include "gui/widgets/canvas.h"

namespace clyde {

/// One scene of a Playback: the buffers in their own shapes, over the group's work-items and local arrays.
/// Pointing at a work-item shows its elements, and pointing at an element its work-items. A click picks a work-item.
class PlaybackView : public Canvas {
    Q_OBJECT

public:
    PlaybackView();

    void present(std::shared_ptr<const Playback> playback, std::size_t scene);
    /// Null where the element is not drawn.
    QRectF rectOf(const Playback::Cell& cell) const;

signals:
    void described(const QString& text);
    void picked(std::uint64_t launch, const clyde::Id3& item);

protected:
    void paint(QPainter& painter) override;
    void pointAt(std::optional<QPointF> position) override;
    void movePointer(QPoint direction, bool far) override;
    void pick() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// A grid of square cells under its title.
    struct Box {
        QString title;
        QSize cells;
        QPointF corner;
        double side = 0;

        QRectF cellAt(std::uint64_t column, std::uint64_t row) const;
        QRectF rect() const { return {corner, QSizeF(cells) * side}; }
    };

    const Playback::Scene& scene() const { return m_playback->scenes[m_scene]; }
    std::uint32_t itemCount() const;
    QRectF rectOfItem(std::uint32_t item) const;
    void layOut();
    double placeBand(const std::vector<Box*>& band, double top) const;
    void describe();
    void paintArray(QPainter& painter, std::size_t array) const;
    void paintItems(QPainter& painter) const;
    void paintTitle(QPainter& painter, const Box& box, bool isOverrun) const;
    void paintLegend(QPainter& painter) const;

    std::shared_ptr<const Playback> m_playback;
    std::size_t m_scene = 0;
    std::map<Playback::Cell, std::string> m_written; ///< by earlier scenes
    std::vector<Box> m_arrays;
    Box m_items;
    std::uint32_t m_item = 0;
    std::optional<Playback::Cell> m_cell; ///< under the mouse, which takes the place of m_item
};

} // namespace clyde
