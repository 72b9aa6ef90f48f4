#include "gui/debugger/access_map.h"

#include "base/units.h"
#include "gui/debugger/wording.h"
#include "gui/theme/theme.h"
#include "trace/traffic.h"

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

namespace clyde {

struct MemoryLane {
    std::int64_t first = INT64_MAX; ///< bytes
    std::int64_t end = INT64_MIN;
    QRectF rect;
};

namespace {

constexpr double laneGap = 10;
constexpr double smallestDot = 3;
constexpr double reachOfPointer = 12;

enum class MarkKind { Read, Write, OutOfBounds };

MarkKind kindOf(const MemoryAccess& access)
{
    return !access.isValid ? MarkKind::OutOfBounds : access.writes() ? MarkKind::Write : MarkKind::Read;
}

using MarkInks = std::array<QColor, 3>;

MarkInks markInks()
{
    return {seriesColour(0), seriesColour(1), colour(Colour::Error)};
}

/// A read is a box and a write has pointed ends, so that both show where they meet.
void drawMark(QPainter& painter, const QRectF& rect, MarkKind kind, const MarkInks& inks)
{
    const QColor& ink = inks[static_cast<std::size_t>(kind)];
    painter.setPen(kind == MarkKind::OutOfBounds ? QPen(ink, 1.5) : QPen(Qt::NoPen));
    painter.setBrush(ink);
    const QPointF centre = rect.center();
    const QRectF outer = rect.adjusted(-0.5, -0.5, 0.5, 0.5);
    const double tip = std::min(outer.width() / 2, outer.height());
    if (kind == MarkKind::Read)
        painter.fillRect(rect, ink);
    else if (kind == MarkKind::Write)
        painter.drawPolygon(QPolygonF({{outer.left(), centre.y()},
                                       {outer.left() + tip, outer.top()},
                                       {outer.right() - tip, outer.top()},
                                       {outer.right(), centre.y()},
                                       {outer.right() - tip, outer.bottom()},
                                       {outer.left() + tip, outer.bottom()}}));
    else
        painter.drawLines({QLineF(centre - QPointF(3, 3), centre + QPointF(3, 3)),
                           QLineF(centre - QPointF(3, -3), centre + QPointF(3, -3))});
}

/// Local arrays are shown whole, and buffers as far as the accesses reach.
std::map<std::uint32_t, MemoryLane> layOutLanes(const GroupTrace& trace, const std::vector<std::uint32_t>& accesses,
                                                QSizeF size)
{
    std::map<std::uint32_t, MemoryLane> lanes;
    for (const std::uint32_t index : accesses) {
        const MemoryAccess& access = trace.accesses[index];
        MemoryLane& lane = lanes[access.region];
        lane.first = std::min(lane.first, access.offset);
        lane.end = std::max(lane.end, access.offset + std::max(access.size, 1U));
    }
    const double pitch = (size.width() + laneGap) / double(std::max<std::size_t>(lanes.size(), 1));
    double left = 0;
    for (auto& [index, lane] : lanes) {
        if (const Region& region = trace.regions[index]; region.space == AddressSpace::Local) {
            lane.first = std::min<std::int64_t>(lane.first, 0);
            lane.end = std::max(lane.end, static_cast<std::int64_t>(region.count() * region.type.size));
        }
        lane.rect = {std::exchange(left, left + pitch), 0, std::max(pitch - laneGap, 1.0), size.height()};
    }
    return lanes;
}

} // namespace

struct AccessMap::Picture {
    struct Mark {
        QRectF rect;
        std::uint32_t access = 0;
    };

    TracePointer trace;
    std::size_t accessCount = 0;
    std::map<std::uint32_t, MemoryLane> lanes; ///< by region
    std::vector<Mark> marks;                   ///< one of a kind for each pixel
    QImage image;

    Picture(const Selection& selection, QSize size, double ratio, const MarkInks& inks)
        : trace(selection.trace), image(size * ratio, QImage::Format_ARGB32_Premultiplied)
    {
        std::vector<std::uint32_t> accesses = findAccesses(*trace, selection.line, selection.interval);
        std::erase_if(accesses, [this](std::uint32_t index) { return trace->accesses[index].region == noIndex; });
        accessCount = accesses.size();
        lanes = layOutLanes(*trace, accesses, size);
        std::unordered_set<std::int64_t> taken;
        for (const std::uint32_t index : accesses) {
            const MemoryAccess& access = trace->accesses[index];
            const QRectF rect = rectOf(access);
            if (taken.insert((std::int64_t(rect.y()) * size.width() + std::int64_t(rect.x())) * 3 + int(kindOf(access)))
                    .second)
                marks.push_back({rect, index});
        }
        image.setDevicePixelRatio(ratio);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        painter.setRenderHint(QPainter::Antialiasing);
        for (const MarkKind kind : {MarkKind::Read, MarkKind::Write, MarkKind::OutOfBounds})
            for (const Mark& mark : marks)
                if (kindOf(trace->accesses[mark.access]) == kind)
                    drawMark(painter, mark.rect, kind, inks);
    }

    QRectF rectOf(const MemoryAccess& access) const
    {
        const MemoryLane& lane = lanes.at(access.region);
        const double byte = (lane.rect.width() - smallestDot) / double(lane.end - lane.first);
        const double row = (lane.rect.height() - smallestDot) / double(trace->items.size());
        const QSizeF size(byte * access.size, row);
        QRectF rect({}, (size * 0.9).expandedTo({smallestDot, smallestDot}));
        rect.moveCenter({lane.rect.x() + byte * double(access.offset - lane.first) + (size.width() + smallestDot) / 2,
                         row * (access.item + 0.5) + smallestDot / 2});
        return rect;
    }
};

AccessMap::AccessMap() : Canvas(tr("Work-items against addresses"))
{
    setObjectName("accessMap");
    setMinimumSize(160, 90);
    connect(&Theme::instance(), &Theme::changed, this, &AccessMap::render);
}

void AccessMap::select(const Selection& selection, std::uint32_t item)
{
    m_item = item;
    if (selection.trace != m_selection.trace) {
        m_rendering.cancel();
        m_picture.reset();
        point(std::nullopt);
    }
    if (std::exchange(m_selection, selection) != selection)
        render();
    update();
}

QRect AccessMap::plotArea() const
{
    const int line = fontMetrics().height();
    const QRect inner =
        rect().adjusted(fontMetrics().horizontalAdvance("0000") + line + 6, line + 6, -10, -2 * line - 8);
    return {inner.topLeft(), inner.size().expandedTo({8, 8})};
}

void AccessMap::render()
{
    if (!m_selection.trace || !isVisible())
        return;
    m_rendering.start([this, selection = m_selection, size = plotArea().size(), ratio = devicePixelRatio(),
                       inks = markInks()](const std::stop_token&) {
        return [this, picture = std::make_shared<const Picture>(selection, size, ratio, inks)] {
            m_picture = picture;
            point(std::nullopt);
        };
    });
}

void AccessMap::resizeEvent(QResizeEvent*)
{
    render();
}

void AccessMap::showEvent(QShowEvent*)
{
    render();
}

void AccessMap::point(std::optional<std::size_t> mark)
{
    m_pointed = mark;
    QString text;
    if (mark) {
        const GroupTrace& trace = *m_picture->trace;
        const MemoryAccess& access = trace.accesses[m_picture->marks[*mark].access];
        text = tr("Line %1: %2 %3")
                   .arg(trace.locationOf(access).line)
                   .arg(describeItem(trace, access.item), describeAccess(trace, access));
    } else if (m_picture) {
        text = tr("Accesses: %1").arg(toQt(formatCount(m_picture->accessCount)));
    }
    setAccessibleDescription(text);
    update();
}

void AccessMap::paint(QPainter& painter)
{
    if (!m_picture)
        return;
    painter.setPen(colour(Colour::Muted));
    if (m_picture->lanes.empty()) {
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap,
                         tr("No global or local memory is used here.\nChoose another line, or step on."));
        return;
    }
    paintFoot(painter);
    painter.translate(plotArea().topLeft());
    paintAxes(painter);
    painter.drawImage(0, 0, m_picture->image);
    if (m_pointed) {
        painter.setPen(QPen(colour(Colour::Text), 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(m_picture->marks[*m_pointed].rect.adjusted(-2, -2, 2, 2));
    }
}

void AccessMap::paintAxes(QPainter& painter) const
{
    const GroupTrace& trace = *m_picture->trace;
    const double line = fontMetrics().height();
    const double height = m_picture->lanes.begin()->second.rect.height();
    const double row = (height - smallestDot) / double(trace.items.size());
    std::size_t tick = trace.items.size() > warpSize ? warpSize : 1;
    while (double(tick) * row < line * 1.2)
        tick *= 2;

    for (const auto& [index, lane] : m_picture->lanes) {
        const Region& region = trace.regions[index];
        const QRectF& rect = lane.rect;
        painter.fillRect(rect, colour(Colour::Alternate));
        painter.fillRect(QRectF(rect.x(), row * m_item + 1, rect.width(), std::max(row, 2.0)),
                         colour(Colour::Selection));
        painter.setPen(colour(Colour::Border));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(rect);
        for (std::size_t item = tick; item < trace.items.size(); item += tick)
            painter.drawLine(QLineF(rect.left(), row * double(item) + 1, rect.right(), row * double(item) + 1));
        const QString name = toQt(region.name) + (region.space == AddressSpace::Local ? tr(" (local)") : QString());
        painter.setPen(colour(Colour::Text));
        painter.drawText(QRectF(rect.x(), -line - 2, rect.width(), line), Qt::AlignCenter,
                         fontMetrics().elidedText(name, Qt::ElideRight, static_cast<int>(rect.width())));
        const QRectF below(rect.x(), height + 2, rect.width(), line);
        const QString first = QString("[%1]").arg(region.elementAt(lane.first));
        const QString last = QString("[%1]").arg(region.elementAt(lane.end - 1));
        painter.setPen(colour(Colour::Muted));
        painter.drawText(below, Qt::AlignLeft, first);
        if (first != last && fontMetrics().horizontalAdvance(first + ' ' + last) < rect.width())
            painter.drawText(below, Qt::AlignRight, last);
    }
    for (std::size_t item = 0; item < trace.items.size(); item += tick)
        painter.drawText(QRectF(-64, row * (double(item) + 0.5) - line / 2, 60, line), Qt::AlignRight,
                         QString::number(item));
    painter.save();
    painter.rotate(-90);
    painter.drawText(QRectF(-height - line, 2 - plotArea().left(), height + 2 * line, line), Qt::AlignCenter,
                     tr("work-item"));
    painter.restore();
}

void AccessMap::paintFoot(QPainter& painter) const
{
    QRect foot(8, height() - fontMetrics().height() - 3, width() - 18, fontMetrics().height());
    if (m_pointed) {
        painter.setPen(colour(Colour::Text));
        painter.drawText(foot, Qt::AlignLeft,
                         fontMetrics().elidedText(accessibleDescription(), Qt::ElideRight, foot.width()));
        return;
    }
    painter.drawText(foot, Qt::AlignRight, accessibleDescription());
    for (const auto& [kind, name] : {std::pair(MarkKind::Read, tr("read")), std::pair(MarkKind::Write, tr("write")),
                                     std::pair(MarkKind::OutOfBounds, tr("out of bounds"))}) {
        drawMark(painter, QRectF(foot.x(), foot.center().y() - 3, 8, 8), kind, markInks());
        painter.setPen(colour(Colour::Muted));
        painter.drawText(foot.adjusted(13, 0, 0, 0), Qt::AlignLeft, name);
        foot.adjust(fontMetrics().horizontalAdvance(name) + 28, 0, 0, 0);
    }
}

std::optional<std::size_t> AccessMap::markNear(QPointF position) const
{
    if (!m_picture || m_picture->marks.empty())
        return std::nullopt;
    position -= plotArea().topLeft();
    const auto nearest = std::ranges::min_element(m_picture->marks, {}, [position](const Picture::Mark& mark) {
        return (mark.rect.center() - position).manhattanLength();
    });
    const QMarginsF reach(reachOfPointer, reachOfPointer, reachOfPointer, reachOfPointer);
    if (!(nearest->rect + reach).contains(position))
        return std::nullopt;
    return nearest - m_picture->marks.begin();
}

void AccessMap::pointAt(std::optional<QPointF> position)
{
    point(position ? markNear(*position) : std::nullopt);
}

/// To the nearest mark that way. The first move goes to the work-item on show.
void AccessMap::movePointer(QPoint direction, bool /*far*/)
{
    if (!m_picture || m_picture->marks.empty())
        return;
    const auto placeOf = [this](const Picture::Mark& mark) {
        return QPointF(mark.rect.center().x(), m_picture->trace->accesses[mark.access].item);
    };
    const QPointF from = m_pointed ? placeOf(m_picture->marks[*m_pointed]) : QPointF(0, m_item);
    const auto remoteness = [&](const Picture::Mark& mark) {
        const QPointF way = placeOf(mark) - from;
        return std::tuple(m_pointed && QPointF::dotProduct(way, direction) <= 0, std::fabs(way.y()),
                          std::fabs(way.x()));
    };
    if (const auto next = std::ranges::min_element(m_picture->marks, {}, remoteness); !std::get<0>(remoteness(*next)))
        point(next - m_picture->marks.begin());
}

void AccessMap::pick()
{
    if (!m_pointed)
        return;
    const MemoryAccess& access = m_picture->trace->accesses[m_picture->marks[*m_pointed].access];
    emit picked({access.item, access.stop});
}

} // namespace clyde
