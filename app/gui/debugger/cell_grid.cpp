#include "gui/debugger/cell_grid.h"

#include "data/colour_map.h"
#include "gui/theme/theme.h"

#include <QKeyEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace clyde {
namespace {

constexpr QSizeF largestFittedCell(110, 44);
constexpr double smallestPaintedCell = 3;
constexpr double smallestSide = 24;
constexpr double smallestMark = 7;

QRectF atLeast(const QRectF& rect, double side)
{
    QRectF grown({}, rect.size().expandedTo({side, side}));
    grown.moveCenter(rect.center());
    return grown;
}

/// Long numbers lose digits before they are left out, and words shrink to an initial.
QString textThatFits(const QString& text, const QFontMetrics& metrics, double width)
{
    if (text.isEmpty() || metrics.horizontalAdvance(text) <= width)
        return text;
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    for (int digits = 4; isNumber && digits >= 2; --digits)
        if (QString brief = QString::number(number, 'g', digits); metrics.horizontalAdvance(brief) <= width)
            return brief;
    if (isNumber)
        return {};
    const QString start = metrics.elidedText(text, Qt::ElideRight, static_cast<int>(width));
    return start.size() > 4 || !text.front().isLetter() ? start : text.left(1).toUpper();
}

} // namespace

QColor colourOfValue(double value, double low, double high)
{
    static const auto colours = coloursOf(ColourMap::Viridis);
    if (!std::isfinite(value))
        return QColor::fromRgba(std::isnan(value) ? nanColour : infinityColour);
    const double span = high / 2 - low / 2;
    return QColor::fromRgba(colours[span > 0 ? qRound(255 * ((value / 2 - low / 2) / span)) : 96]);
}

CellGrid::CellGrid(const QString& accessibleName, Style style, Picking picking)
    : Canvas(accessibleName), m_style(style), m_picking(picking)
{
    setMinimumSize(80, 60);
}

std::uint64_t CellGrid::columnsFor(std::uint64_t count)
{
    return count <= 16 ? std::clamp<std::uint64_t>(count, 1, 4) : count <= 128 ? 8 : count <= 512 ? 16 : 32;
}

void CellGrid::setContents(Contents contents)
{
    if (contents.grid != m_contents.grid) {
        m_zoom = 1;
        m_pointed.reset();
        m_current.reset();
    }
    m_contents = std::move(contents);
    point(m_pointed);
}

void CellGrid::setCurrent(std::optional<std::uint64_t> index)
{
    m_current = index;
    update();
}

QRectF CellGrid::area() const
{
    return QRectF(rect()).adjusted(6, 6, -6, -fontMetrics().height() - 8);
}

QSizeF CellGrid::cellSize() const
{
    const auto columns = static_cast<double>(m_contents.grid.columns);
    const auto rows = static_cast<double>(std::max<std::uint64_t>(m_contents.grid.rows(), 1));
    QSizeF size = QSizeF(area().width() / columns, area().height() / rows).boundedTo(largestFittedCell);
    if (const double side = std::min(size.width(), size.height()); m_style == Style::Map)
        size = QSizeF(side, side).expandedTo({smallestSide / columns, smallestSide / rows});
    return (size * m_zoom).boundedTo(largestFittedCell * 1.5);
}

QRectF CellGrid::whole() const
{
    const QSizeF size(cellSize().width() * double(m_contents.grid.columns),
                      cellSize().height() * double(m_contents.grid.rows()));
    const auto place = [](double wanted, double start, double spare) {
        return spare >= 0 ? start + spare / 2 : std::clamp(wanted, start + spare, start);
    };
    return {{place(m_corner.x(), area().x(), area().width() - size.width()),
             place(m_corner.y(), area().y(), area().height() - size.height())},
            size};
}

QRectF CellGrid::rectOf(std::uint64_t index) const
{
    const QSizeF size = cellSize();
    const std::uint64_t row = index / m_contents.grid.columns;
    const std::uint64_t column = index % m_contents.grid.columns;
    return {whole().topLeft() + QPointF(double(column) * size.width(), double(row) * size.height()), size};
}

std::optional<std::uint64_t> CellGrid::indexAt(QPointF point) const
{
    if (!(whole() & area()).contains(point))
        return std::nullopt;
    point -= whole().topLeft();
    const auto column = static_cast<std::uint64_t>(point.x() / cellSize().width());
    const auto index = static_cast<std::uint64_t>(point.y() / cellSize().height()) * m_contents.grid.columns + column;
    return column < m_contents.grid.columns && index < m_contents.grid.count ? std::optional(index) : std::nullopt;
}

void CellGrid::paint(QPainter& painter)
{
    const QRect foot(6, height() - fontMetrics().height() - 3, width() - 12, fontMetrics().height());
    painter.setPen(colour(m_pointed ? Colour::Text : Colour::Muted));
    painter.drawText(foot, Qt::AlignCenter,
                     fontMetrics().elidedText(accessibleDescription(), Qt::ElideRight, foot.width()));
    if (m_contents.grid.count == 0)
        return;
    painter.setClipRect(area().adjusted(-3, -3, 3, 3));
    paintCells(painter);
    paintBlocks(painter);
    paintCurrent(painter);
}

/// Where cells are too small to tell apart, one stands for its neighbours.
void CellGrid::paintCells(QPainter& painter) const
{
    const Grid& grid = m_contents.grid;
    const QSizeF size = cellSize();
    const QRectF all = whole();
    const QRectF seen = (all & area()).translated(-all.topLeft());
    const auto across = static_cast<std::uint64_t>(std::ceil(smallestPaintedCell / size.width()));
    const auto down = static_cast<std::uint64_t>(std::ceil(smallestPaintedCell / size.height()));
    const int gap = std::min(size.width(), size.height()) >= 8 ? 1 : 0;
    QFont small = font();
    small.setPixelSize(std::clamp(static_cast<int>(std::min(size.height() * 0.7, size.width() * 0.45)), 9,
                                  std::max(9, fontInfo().pixelSize())));
    painter.setFont(small);
    const bool hasText = size.height() >= 11 && size.width() >= 11;

    for (auto row = std::uint64_t(seen.top() / size.height()); double(row) * size.height() < seen.bottom(); row += down)
        for (auto column = std::uint64_t(seen.left() / size.width());
             column < grid.columns && double(column) * size.width() < seen.right(); column += across) {
            const std::uint64_t index = row * grid.columns + column;
            if (index >= grid.count)
                return;
            const QRectF exact =
                all & QRectF(all.x() + double(column) * size.width(), all.y() + double(row) * size.height(),
                             double(across) * size.width(), double(down) * size.height());
            const QRect cell(exact.topLeft().toPoint(), exact.bottomRight().toPoint() - QPoint(1 + gap, 1 + gap));
            const QColor fill = m_contents.fill(index);
            painter.fillRect(cell, fill.isValid() ? QBrush(fill) : QBrush(colour(Colour::Border), Qt::BDiagPattern));
            const QColor ink = inkOn(fill);
            if (gap > 0 && m_contents.isMarked && m_contents.isMarked(index)) {
                const int side = std::clamp(std::min(cell.width(), cell.height()) / 3, 4, 9);
                painter.setPen(Qt::NoPen);
                painter.setBrush(ink);
                painter.drawPolygon(
                    QPolygon({cell.topLeft(), cell.topLeft() + QPoint(side, 0), cell.topLeft() + QPoint(0, side)}));
            }
            if (hasText && fill.isValid()) {
                painter.setPen(ink);
                painter.drawText(cell, Qt::AlignCenter,
                                 textThatFits(m_contents.text(index), painter.fontMetrics(), size.width() - 2));
            }
        }
}

void CellGrid::paintBlocks(QPainter& painter) const
{
    const QRectF all = whole();
    const QRectF seen = all & area();
    // Crowded lines are thinned out.
    const auto forEachLine = [](double spacing, double start, double from, double to, const auto& draw) {
        if (spacing <= 0)
            return;
        spacing *= std::exp2(std::max(0.0, std::ceil(std::log2(smallestMark / spacing))));
        for (auto line = std::int64_t((from - start) / spacing) + 1; start + double(line) * spacing < to - 1; ++line)
            draw(std::round(start + double(line) * spacing) - 1);
    };
    painter.setPen(colour(m_style == Style::Map ? Colour::StrongBorder : Colour::Text));
    forEachLine(cellSize().width() * double(m_contents.grid.blockColumns), all.left(), seen.left(), seen.right(),
                [&](double x) { painter.drawLine(QLineF(x, seen.top(), x, seen.bottom() - 1)); });
    forEachLine(cellSize().height() * double(m_contents.grid.blockRows), all.top(), seen.top(), seen.bottom(),
                [&](double y) { painter.drawLine(QLineF(seen.left(), y, seen.right() - 1, y)); });
}

void CellGrid::paintCurrent(QPainter& painter) const
{
    const Grid& grid = m_contents.grid;
    painter.setBrush(Qt::NoBrush);
    if (m_current && m_style == Style::Map) {
        const std::uint64_t row = *m_current / grid.columns / grid.blockRows * grid.blockRows;
        const std::uint64_t first =
            row * grid.columns + *m_current % grid.columns / grid.blockColumns * grid.blockColumns;
        const QRectF last = rectOf(first + (grid.blockRows - 1) * grid.columns + grid.blockColumns - 1);
        QColor tint = colour(Colour::Accent);
        tint.setAlpha(90);
        painter.fillRect(atLeast(rectOf(first) | last, 2) & area(), tint);
        if (const QPointF centre = rectOf(*m_current).center(); cellSize().width() < smallestMark) {
            const QRectF seen = whole() & area();
            painter.setPen(colour(Colour::Accent));
            painter.drawLine(QLineF(seen.left(), centre.y(), seen.right(), centre.y()));
            painter.drawLine(QLineF(centre.x(), seen.top(), centre.x(), seen.bottom()));
        }
    }
    const auto outline = [&](std::uint64_t index, int width) {
        const QRectF ring = atLeast(rectOf(index).adjusted(0, 0, -1, -1), smallestMark);
        painter.setPen(QPen(colour(Colour::Base), width + 2));
        painter.drawRect(ring);
        painter.setPen(QPen(colour(Colour::Text), width, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(ring);
    };
    if (m_pointed)
        outline(*m_pointed, 1);
    if (m_current)
        outline(*m_current, 2);
}

void CellGrid::zoomBy(double factor, std::optional<QPointF> centre)
{
    const QPointF point = centre.value_or(rectOf(keyboardCell()).center());
    const QRectF before = whole();
    const QSizeF cell = cellSize();
    if (factor > 1 && (cell.width() >= largestFittedCell.width() || cell.height() >= largestFittedCell.height() * 1.5))
        return;
    m_zoom = std::max(1.0, m_zoom * factor);
    const QPointF offset = point - before.topLeft();
    m_corner = point - QPointF(offset.x() * cellSize().width() / cell.width(),
                               offset.y() * cellSize().height() / cell.height());
    update();
}

void CellGrid::point(std::optional<std::uint64_t> index)
{
    m_pointed = index;
    setAccessibleDescription(index ? m_contents.describe(*index) : m_contents.caption);
    update();
}

void CellGrid::pointAt(std::optional<QPointF> position)
{
    point(position ? indexAt(*position) : std::nullopt);
    m_isMouseBeside = position && !m_pointed;
}

bool CellGrid::dragBy(QPointF distance)
{
    m_corner = whole().topLeft() + distance;
    return m_zoom > 1;
}

void CellGrid::pick()
{
    if (!m_isMouseBeside && m_contents.grid.count > 0)
        emit picked(keyboardCell());
}

/// Does nothing past either end.
void CellGrid::moveTo(std::uint64_t index)
{
    if (index >= m_contents.grid.count)
        return;
    if (!area().contains(rectOf(index)))
        m_corner = whole().topLeft() + area().center() - rectOf(index).center();
    point(index);
    if (m_picking == Picking::OnMove)
        emit picked(index);
}

void CellGrid::movePointer(QPoint direction, bool far)
{
    const Grid& grid = m_contents.grid;
    const std::uint64_t across = std::max<std::uint64_t>(far ? grid.blockColumns : 1, 1);
    const std::uint64_t down = std::max<std::uint64_t>(far ? grid.blockRows : 1, 1) * grid.columns;
    moveTo(keyboardCell() + direction.x() * across + direction.y() * down);
}

void CellGrid::keyPressEvent(QKeyEvent* event)
{
    m_isMouseBeside = false;
    if (event->key() == Qt::Key_Home || event->key() == Qt::Key_End)
        moveTo(event->key() == Qt::Key_Home ? 0 : m_contents.grid.count - 1);
    else
        Canvas::keyPressEvent(event);
}

} // namespace clyde
