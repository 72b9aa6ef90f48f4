#pragma once

#include "gui/widgets/canvas.h"

#include <cstdint>
#include <functional>
#include <optional>

namespace clyde {

/// Numbered cells in rows, to zoom into and pick from, over a caption. It asks only about cells that can be seen.
class CellGrid : public Canvas {
    Q_OBJECT

public:
    struct Grid {
        std::uint64_t count = 0;
        std::uint64_t columns = 1;
        std::uint64_t blockColumns = 0; ///< heavier lines part blocks of this size; 0 for none
        std::uint64_t blockRows = 0;

        std::uint64_t rows() const { return (count + columns - 1) / columns; }
        bool operator==(const Grid&) const = default;
    };

    struct Contents {
        Grid grid;
        std::function<QColor(std::uint64_t)> fill; ///< an invalid colour gives a hatched cell
        std::function<QString(std::uint64_t)> text;
        std::function<QString(std::uint64_t)> describe;
        QString caption;
        std::function<bool(std::uint64_t)> isMarked; ///< optional
    };

    /// A map has square cells, and marks the block of the current one.
    enum class Style { Map, Values };
    enum class Picking { OnEnter, OnMove };

    CellGrid(const QString& accessibleName, Style style, Picking picking);

    /// The zoom is kept unless the grid changes.
    void setContents(Contents contents);
    const Contents& contents() const { return m_contents; }
    void setCurrent(std::optional<std::uint64_t> index);
    QRectF rectOf(std::uint64_t index) const;

    /// A width in which to wrap a row of cells.
    static std::uint64_t columnsFor(std::uint64_t count);

signals:
    void picked(std::uint64_t index);

protected:
    void paint(QPainter& painter) override;
    void pointAt(std::optional<QPointF> position) override;
    void movePointer(QPoint direction, bool far) override;
    void pick() override;
    void zoomBy(double factor, std::optional<QPointF> centre) override;
    bool dragBy(QPointF distance) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF area() const;
    QSizeF cellSize() const;
    QRectF whole() const;
    std::optional<std::uint64_t> indexAt(QPointF point) const;
    std::uint64_t keyboardCell() const { return m_pointed.value_or(m_current.value_or(0)); }
    void point(std::optional<std::uint64_t> index);
    void moveTo(std::uint64_t index);
    void paintCells(QPainter& painter) const;
    void paintBlocks(QPainter& painter) const;
    void paintCurrent(QPainter& painter) const;

    Style m_style;
    Picking m_picking;
    Contents m_contents;
    std::optional<std::uint64_t> m_current;
    std::optional<std::uint64_t> m_pointed; ///< by the mouse or the arrow keys
    double m_zoom = 1;
    QPointF m_corner;             ///< where the first cell would start, were there no edges to keep to
    bool m_isMouseBeside = false; ///< over the widget, but over no cell
};

/// The colour of a number between two others.
QColor colourOfValue(double value, double low, double high);

} // namespace clyde
