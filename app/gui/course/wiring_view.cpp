#include "gui/course/wiring_view.h"

#include "gui/theme/flat_shapes.h"
#include "gui/widgets/canvas.h"

#include <QKeyEvent>
#include <QPainter>
#include <QPainterPath>

#include <numeric>

namespace clyde {
namespace {

// In lines of text.
constexpr double cellHeight = 1.3;
constexpr double rowPitch = 3.3;
constexpr double widestCell = 2.2;
constexpr double nameHeight = 1.2;

/// Cells side by side in the middle of `row`, with a gap wherever the numbers skip.
std::vector<QRectF> cellsIn(const QRectF& row, const std::vector<std::int64_t>& numbers)
{
    std::vector<double> starts{0};
    for (std::size_t index = 1; index < numbers.size(); ++index)
        starts.push_back(starts.back() + (numbers[index] == numbers[index - 1] + 1 ? 1 : 1.6));
    const double width = std::min(row.width() / (starts.back() + 1), row.height() * widestCell / cellHeight);
    const double left = row.center().x() - width * (starts.back() + 1) / 2;
    std::vector<QRectF> cells;
    cells.reserve(starts.size());
    for (const double start : starts)
        cells.emplace_back(left + start * width, row.top(), width, row.height());
    return cells;
}

QColor inkOfLane(const Wiring::Lane& lane, int alpha = 255)
{
    QColor ink = seriesColour(lane.region.space == AddressSpace::Local ? 2 : lane.isWrite ? 1 : 0);
    ink.setAlpha(alpha);
    return ink;
}

void paintCell(QPainter& painter, const QRectF& cell, std::int64_t number, const QColor& fill, Colour ink)
{
    const QRectF box = cell.adjusted(0, 0, cell.width() >= 4 ? -1 : 0, 0);
    painter.setPen(Qt::NoPen);
    for (const QColor& coat : {colour(Colour::Base), fill}) {
        painter.setBrush(coat);
        painter.drawRoundedRect(box, 3, 3);
    }
    painter.setPen(colour(ink));
    if (const QString text = QString::number(number); painter.fontMetrics().horizontalAdvance(text) <= box.width())
        painter.drawText(box, Qt::AlignCenter, text);
}

} // namespace

WiringView::WiringView()
{
    setAccessibleName(tr("Diagram of reads and writes"));
    setFocusPolicy(Qt::TabFocus);
    setMouseTracking(true);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void WiringView::present(std::shared_ptr<const Wiring> wiring, std::size_t stage)
{
    m_wiring = std::move(wiring);
    m_stage = stage;
    choose(m_item < m_wiring->items.size() ? m_item : 0);
    updateGeometry();
}

QSize WiringView::sizeHint() const
{
    const double rows = m_wiring ? double(lanes().size()) : 0;
    return {0, qRound(fontMetrics().height() * (rows * rowPitch + cellHeight + 2 * nameHeight))};
}

QRectF WiringView::rowOf(const Wiring::Lane* lane) const
{
    const auto position = lane ? lane - lanes().data() + (lane->isWrite ? 1 : 0)
                               : std::ranges::count(lanes(), false, &Wiring::Lane::isWrite);
    const double unit = fontMetrics().height();
    return {3, unit * (nameHeight + double(position) * rowPitch), width() - 6.0, unit * cellHeight};
}

std::vector<QRectF> WiringView::itemCells() const
{
    std::vector<std::int64_t> numbers(m_wiring->items.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    return cellsIn(rowOf(nullptr), numbers);
}

void WiringView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    painter.setFont(small);
    for (const Wiring::Lane& lane : lanes())
        paintWires(painter, lane);
    for (const Wiring::Lane& lane : lanes())
        paintLane(painter, lane);

    const std::vector<QRectF> cells = itemCells();
    for (std::size_t item = 0; item < cells.size(); ++item)
        paintCell(painter, cells[item], std::int64_t(item), colour(item == m_item ? Colour::Text : Colour::Border),
                  item == m_item ? Colour::Base : Colour::Text);
    paintName(painter, rowOf(nullptr), tr("work-items"), false);
    if (hasFocus())
        flat::drawBox(&painter, rect(), Qt::NoBrush, colour(Colour::Accent));
}

void WiringView::paintWires(QPainter& painter, const Wiring::Lane& lane) const
{
    const std::vector<QRectF> items = itemCells();
    const std::vector<QRectF> cells = cellsIn(rowOf(&lane), lane.elements);
    for (std::size_t item = 0; item < items.size(); ++item) {
        QPainterPath wires;
        for (const std::int64_t element : lane.elementsOfItem[item]) {
            const QRectF& cell = cells[std::ranges::lower_bound(lane.elements, element) - lane.elements.begin()];
            const QRectF& upper = lane.isWrite ? items[item] : cell;
            const QRectF& lower = lane.isWrite ? cell : items[item];
            const double middle = (upper.bottom() + lower.top()) / 2;
            wires.moveTo(upper.center().x(), upper.bottom());
            wires.cubicTo(upper.center().x(), middle, lower.center().x(), middle, lower.center().x(), lower.top());
        }
        const bool isDense = lane.elementsOfItem[item].size() > 4;
        painter.strokePath(wires, item == m_item ? QPen(inkOfLane(lane), isDense ? 1 : 2)
                                                 : QPen(inkOfLane(lane, isDense ? 22 : 80), 1));
    }
}

void WiringView::paintLane(QPainter& painter, const Wiring::Lane& lane) const
{
    const std::vector<QRectF> cells = cellsIn(rowOf(&lane), lane.elements);
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const std::int64_t element = lane.elements[index];
        const bool isChosen = lane.elementsOfItem[m_item].contains(element);
        const QColor fill = lane.holds(element) ? inkOfLane(lane, isChosen ? 255 : 55) : colour(Colour::Error);
        paintCell(painter, cells[index], element, fill,
                  isChosen || !lane.holds(element) ? Colour::OnAccent : Colour::Text);
    }
    const QString name = (lane.isWrite ? tr("write %1") : tr("read %1")).arg(QString::fromStdString(lane.region.name));
    paintName(painter, rowOf(&lane), lane.region.space == AddressSpace::Local ? tr("%1 (local)").arg(name) : name,
              &lane == &lanes().back() && lane.isWrite);
}

void WiringView::paintName(QPainter& painter, const QRectF& row, const QString& name, bool isBelow) const
{
    const double height = painter.fontMetrics().height();
    const double length = painter.fontMetrics().horizontalAdvance(name) + 3;
    const QRectF label(row.right() - length, isBelow ? row.bottom() + 2 : row.top() - height - 2, length, height);
    QColor veil = colour(Colour::Base);
    veil.setAlpha(215);
    painter.fillRect(label, veil);
    painter.setPen(colour(Colour::Muted));
    painter.drawText(label, Qt::AlignVCenter, name);
}

void WiringView::choose(std::size_t item)
{
    m_item = item;
    setAccessibleDescription(QString::fromStdString(m_wiring->describe(m_wiring->stages[m_stage], item)));
    emit described(accessibleDescription());
    update();
}

std::optional<std::size_t> WiringView::itemNear(double x) const
{
    const std::vector<QRectF> cells = itemCells();
    const auto found =
        std::ranges::find_if(cells, [x](const QRectF& cell) { return cell.left() <= x && x < cell.right(); });
    return found == cells.end() ? std::nullopt : std::optional<std::size_t>(found - cells.begin());
}

void WiringView::mouseMoveEvent(QMouseEvent* event)
{
    choose(itemNear(event->position().x()).value_or(m_item));
}

void WiringView::mouseReleaseEvent(QMouseEvent* event)
{
    if (const auto item = itemNear(event->position().x()); item && event->button() == Qt::LeftButton)
        emit picked(m_wiring->launch.number, m_wiring->items[*item]);
}

void WiringView::keyPressEvent(QKeyEvent* event)
{
    const std::size_t count = m_wiring->items.size();
    if (const int step = directionOfKey(event->key()).x(); step != 0)
        choose((m_item + count + step) % count);
    else if (isEnterKey(event->key()))
        emit picked(m_wiring->launch.number, m_wiring->items[m_item]);
    else
        QWidget::keyPressEvent(event);
}

} // namespace clyde
