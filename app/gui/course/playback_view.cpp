#include "gui/course/playback_view.h"

#include "gui/debugger/wording.h"
#include "gui/theme/colours.h"

#include <QPainter>

namespace clyde {
namespace {

constexpr double boxGap = 10;
constexpr double boxInset = 3;
// In lines of text.
constexpr double largestSide = 1.6;
constexpr double tallestBand = 11.5;

struct CellLook {
    bool isRead = false;
    bool isWritten = false;
    bool isChosen = false;
    bool wasWritten = false; ///< in an earlier scene
};

/// A write has a filled corner, so that it differs from a read by more than its colour.
void paintElement(QPainter& painter, const QRectF& cell, CellLook look, const QString& value = {})
{
    const QRectF box = cell.width() >= 4 ? cell.adjusted(0, 0, -1, -1) : cell;
    const bool isUsed = look.isRead || look.isWritten;
    const QColor ink = isUsed ? seriesColour(look.isWritten ? 1 : 0) : colour(Colour::Muted);
    const float share = isUsed ? (look.isChosen ? 1 : 0.38F) : (look.wasWritten ? 0.45F : 0.13F);
    const QColor fill = blend(ink, colour(Colour::Base), share);
    painter.fillRect(box, fill);
    if (look.isWritten) {
        const double notch = std::min(box.width() / 2, 6.0);
        painter.setPen(Qt::NoPen);
        painter.setBrush(look.isChosen ? inkOn(fill) : ink);
        painter.drawPolygon(
            QPolygonF({box.topLeft(), box.topLeft() + QPointF(notch, 0), box.topLeft() + QPointF(0, notch)}));
    }
    if (!value.isEmpty() && painter.fontMetrics().height() + 2 <= box.height() &&
        painter.fontMetrics().horizontalAdvance(value) <= box.width()) {
        painter.setPen(inkOn(fill));
        painter.drawText(box, Qt::AlignCenter, value);
    }
}

QFont smallerFont(QFont font, double factor)
{
    font.setPointSizeF(font.pointSizeF() * factor);
    return font;
}

} // namespace

QRectF PlaybackView::Box::cellAt(std::uint64_t column, std::uint64_t row) const
{
    return {corner + QPointF(double(column), double(row)) * side, QSizeF(side, side)};
}

PlaybackView::PlaybackView() : Canvas(tr("Diagram of reads and writes"))
{
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setFont(smallerFont(font(), 0.9));
}

void PlaybackView::present(std::shared_ptr<const Playback> playback, std::size_t scene)
{
    m_playback = std::move(playback);
    m_scene = scene;
    m_written = m_playback->writtenBefore(scene);
    m_item = m_item < itemCount() ? m_item : 0;
    m_cell.reset();
    layOut();
    describe();
}

std::uint32_t PlaybackView::itemCount() const
{
    return std::min<std::uint64_t>(volumeOf(m_playback->launch.sizeOfGroup(scene().group)), Playback::mostItems);
}

QRectF PlaybackView::rectOfItem(std::uint32_t item) const
{
    return m_items.cellAt(item % m_items.cells.width(), item / m_items.cells.width());
}

QRectF PlaybackView::rectOf(const Playback::Cell& cell) const
{
    const Playback::Array& array = m_playback->arrays[cell.array];
    const auto index = std::uint64_t(cell.element);
    return array.draws(cell.element) ? m_arrays[cell.array].cellAt(index % array.rowLength, index / array.rowLength)
                                     : QRectF();
}

void PlaybackView::resizeEvent(QResizeEvent*)
{
    if (m_playback)
        layOut();
}

void PlaybackView::layOut()
{
    const Id3 size = m_playback->launch.sizeOfGroup(scene().group);
    const int count = int(itemCount());
    const int columns = std::min(count, size[1] > 1 ? int(size[0]) : count > 32 ? 32 : 16);
    m_items = {tr("work-items"), {columns, (count + columns - 1) / columns}};
    m_arrays.clear();
    for (const Playback::Array& array : m_playback->arrays) {
        const bool isPart = array.columns * array.rows < array.region.count();
        m_arrays.push_back(
            {toQt(array.region.name) + (array.isLocal() ? tr(" (local)") : "") + (isPart ? tr(", part") : ""),
             {int(array.columns), int(array.rows)}});
    }
    std::vector<Box*> global;
    std::vector<Box*> group{&m_items};
    for (std::size_t array = 0; array < m_arrays.size(); ++array)
        (m_playback->arrays[array].isLocal() ? group : global).push_back(&m_arrays[array]);
    setFixedHeight(qRound(placeBand(group, placeBand(global, boxInset))) + fontMetrics().height() + 4);
}

/// Sets the boxes in rows, with the largest cells that keep the band low. Gives the top of what follows.
double PlaybackView::placeBand(const std::vector<Box*>& band, double top) const
{
    const double line = fontMetrics().height();
    const double right = width() - boxInset;
    double bottom = top;
    for (int side = int(largestSide * line); side >= 2; --side) {
        QPointF next(boxInset, top);
        bool fits = true;
        bottom = top;
        for (Box* box : band) {
            const double room = std::max(side * box->cells.width(), fontMetrics().horizontalAdvance(box->title));
            if (next.x() > boxInset && next.x() + room > right)
                next = {boxInset, bottom};
            box->side = side;
            box->corner = next + QPointF(0, line + 1);
            fits = fits && box->rect().right() <= right;
            bottom = std::max(bottom, box->rect().bottom() + boxGap / 2);
            next.rx() += room + boxGap;
        }
        // Long arrays get the height that readable cells need.
        if (fits && (bottom - top <= tallestBand * line || side <= line / 3))
            break;
    }
    return bottom;
}

void PlaybackView::paint(QPainter& painter)
{
    for (std::size_t array = 0; array < m_arrays.size(); ++array)
        paintArray(painter, array);
    paintItems(painter);
    paintLegend(painter);
}

void PlaybackView::paintArray(QPainter& painter, std::size_t array) const
{
    const auto first = scene().uses.lower_bound({array, INT64_MIN});
    const auto end = scene().uses.lower_bound({array + 1, INT64_MIN});
    paintTitle(painter, m_arrays[array],
               std::any_of(first, end, [this](const auto& use) { return m_playback->isOutside(use.first); }));
    painter.setFont(smallerFont(font(), 0.85));
    const Playback::Array& drawn = m_playback->arrays[array];
    for (std::uint64_t place = 0; place < drawn.rows * drawn.columns; ++place) {
        const Playback::Cell cell{array, std::int64_t(place / drawn.columns * drawn.rowLength + place % drawn.columns)};
        if (!drawn.draws(cell.element))
            continue;
        if (const auto found = scene().uses.find(cell); found != scene().uses.end()) {
            const Playback::Use& use = found->second;
            const bool isChosen = m_cell ? cell == m_cell : (use.readers | use.writers)[m_item];
            const bool isWritten = isChosen && !m_cell ? use.writers[m_item] : use.writers.any();
            paintElement(painter, rectOf(cell), {!isWritten, isWritten, isChosen}, toQt(use.value));
        } else {
            const auto written = m_written.find(cell);
            paintElement(painter, rectOf(cell), {.wasWritten = written != m_written.end()},
                         written != m_written.end() ? toQt(written->second) : QString());
        }
    }
}

/// One that touches no memory in this scene is hollow, and one that took the other way is square.
void PlaybackView::paintItems(QPainter& painter) const
{
    Playback::Items busy;
    Playback::Items chosen;
    chosen[m_item] = !m_cell;
    for (const auto& [cell, use] : scene().uses) {
        busy |= use.readers | use.writers;
        if (cell == m_cell)
            chosen = use.readers | use.writers;
    }
    paintTitle(painter, m_items, false);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::uint32_t item = 0; item < itemCount(); ++item) {
        const QColor ink = blend(colour(Colour::Text), colour(Colour::Base),
                                 chosen[item]             ? 1
                                 : scene().otherWay[item] ? 0.6F
                                                          : 0.3F);
        const double margin = std::max(m_items.side * 0.14, 0.7);
        painter.setPen(ink);
        painter.setBrush(busy[item] ? QBrush(ink) : Qt::NoBrush);
        const QRectF mark = rectOfItem(item).adjusted(margin, margin, -margin - 1, -margin - 1);
        if (scene().otherWay[item])
            painter.drawRect(mark);
        else
            painter.drawEllipse(mark);
    }
    painter.restore();
}

void PlaybackView::paintTitle(QPainter& painter, const Box& box, bool isOverrun) const
{
    painter.setFont(font());
    painter.setPen(colour(isOverrun ? Colour::Error : Colour::Text));
    painter.drawText(box.corner - QPointF(0, fontMetrics().descent() + 1),
                     isOverrun ? tr("%1: overrun").arg(box.title) : box.title);
}

void PlaybackView::paintLegend(QPainter& painter) const
{
    painter.setFont(font());
    const double baseline = height() - fontMetrics().descent() - boxInset;
    double left = boxInset;
    for (const auto& [look, name] : {std::pair(CellLook{.isRead = true, .isChosen = true}, tr("read")),
                                     std::pair(CellLook{.isWritten = true, .isChosen = true}, tr("written")),
                                     std::pair(CellLook{.wasWritten = true}, tr("written before"))}) {
        paintElement(painter, {left, baseline - 9, 11, 11}, look);
        painter.setPen(colour(Colour::Muted));
        painter.drawText(QPointF(left + 14, baseline), name);
        left += fontMetrics().horizontalAdvance(name) + 14 + boxGap;
    }
}

void PlaybackView::describe()
{
    setAccessibleDescription(
        toQt(m_cell ? m_playback->describeCell(scene(), *m_cell) : m_playback->describeItem(scene(), m_item)));
    emit described(accessibleDescription());
    update();
}

void PlaybackView::pointAt(std::optional<QPointF> position)
{
    const auto placeIn = [&position](const Box& box, std::uint64_t rowLength) -> std::optional<std::int64_t> {
        if (!position || !box.rect().adjusted(0, 0, -0.5, -0.5).contains(*position))
            return std::nullopt;
        const QPointF within = (*position - box.corner) / box.side;
        return std::int64_t(within.y()) * std::int64_t(rowLength) + std::int64_t(within.x());
    };
    m_cell.reset();
    for (std::size_t array = 0; array < m_arrays.size(); ++array)
        if (const auto element = placeIn(m_arrays[array], m_playback->arrays[array].rowLength);
            element && m_playback->arrays[array].draws(*element))
            m_cell = {array, *element};
    if (const auto item = placeIn(m_items, m_items.cells.width()); item && *item < itemCount())
        m_item = std::uint32_t(*item);
    describe();
}

void PlaybackView::movePointer(QPoint direction, bool /*far*/)
{
    m_item = (m_item + itemCount() + direction.x() + direction.y() * m_items.cells.width()) % itemCount();
    m_cell.reset();
    describe();
}

/// Over an element, the first work-item that uses it.
void PlaybackView::pick()
{
    const auto use = m_cell ? scene().uses.find(*m_cell) : scene().uses.end();
    if (m_cell && use == scene().uses.end())
        return;
    std::uint32_t item = m_cell ? 0 : m_item;
    while (m_cell && !(use->second.readers | use->second.writers)[item])
        ++item;
    emit picked(m_playback->launch.number, m_playback->launch.globalIdOf(scene().group, item));
}

} // namespace clyde
