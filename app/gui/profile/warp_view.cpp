#include "gui/profile/warp_view.h"

#include "gui/theme/colours.h"
#include "gui/widgets/canvas.h"
#include "trace/warp_request.h"

#include <QPainter>

namespace clyde {
namespace {

constexpr double laneHeight = 10;
constexpr double linkHeight = 22;
constexpr double sectorHeight = 14;
constexpr double banksHeight = 40;

QColor busyInk()
{
    return seriesColour(0);
}

/// For each unit of memory that is touched, in order: the lanes that start in it.
std::map<std::int64_t, std::vector<std::size_t>> lanesByUnit(const WarpPicture& picture, std::int64_t unit)
{
    std::map<std::int64_t, std::vector<std::size_t>> lanes;
    for (std::size_t lane = 0; lane < picture.offsets.size(); ++lane)
        if (picture.offsets[lane] >= 0)
            lanes[picture.offsets[lane] / unit].push_back(lane);
    return lanes;
}

void drawLink(QPainter& painter, const QRectF& lane, QPointF to)
{
    painter.setPen(QPen(blend(busyInk(), colour(Colour::Base), 0.55F), 1));
    painter.drawLine(QPointF(lane.center().x(), lane.bottom()), to);
}

} // namespace

WarpView::WarpView()
{
    setObjectName("warpView");
    setAccessibleName(tr("The lanes of one warp"));
}

void WarpView::present(const std::optional<WarpPicture>& picture)
{
    setVisible(picture.has_value());
    m_picture = picture.value_or(WarpPicture());
    const double below = m_picture.kind == WarpPicture::Kind::Lanes
                             ? 0
                             : linkHeight + (m_picture.kind == WarpPicture::Kind::Banks ? banksHeight : sectorHeight);
    setFixedHeight(int(laneHeight + below) + fontMetrics().height() + 6);
    setAccessibleDescription(caption());
    update();
}

QString WarpView::caption() const
{
    return m_picture.kind == WarpPicture::Kind::Lanes ? tr("The 32 lanes of a warp; the empty ones wait.")
           : m_picture.kind == WarpPicture::Kind::Banks
               ? tr("32 lanes over 32 banks; a stack takes a pass for each word.")
               : tr("32 lanes over the sectors that move; red is never used.");
}

QRectF WarpView::laneCell(std::size_t lane) const
{
    const double step = double(width()) / warpSize;
    return {double(lane) * step + 1, 1, step - 2, laneHeight - 1};
}

void WarpView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF area(0, laneHeight + linkHeight, width(),
                      height() - laneHeight - linkHeight - fontMetrics().height() - 6);
    if (m_picture.kind == WarpPicture::Kind::Sectors)
        paintSectors(painter, area);
    else if (m_picture.kind == WarpPicture::Kind::Banks)
        paintBanks(painter, area);
    for (std::size_t lane = 0; lane < m_picture.offsets.size(); ++lane) {
        const bool isBusy = m_picture.offsets[lane] >= 0;
        painter.setPen(isBusy ? QPen(Qt::NoPen) : QPen(colour(Colour::StrongBorder)));
        painter.setBrush(isBusy ? QBrush(busyInk()) : QBrush());
        painter.drawRoundedRect(laneCell(lane), 2, 2);
    }
    painter.setPen(colour(Colour::Muted));
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignLeft,
                     fontMetrics().elidedText(caption(), Qt::ElideRight, width()));
}

void WarpView::paintSectors(QPainter& painter, const QRectF& area) const
{
    const auto sectors = lanesByUnit(m_picture, sectorSize);
    const double step = area.width() / double(sectors.size());
    double left = 0;
    for (const auto& [sector, lanes] : sectors) {
        const QRectF box(left + 1, area.top(), step - 2, area.height());
        left += step;
        painter.fillRect(box, blend(colour(Colour::Error), colour(Colour::Base), 0.35F));
        for (const std::size_t lane : lanes) {
            const double start = double(m_picture.offsets[lane] % sectorSize) / sectorSize;
            const double share = std::min(double(m_picture.size) / sectorSize, 1 - start);
            const QRectF used(box.left() + start * box.width(), box.top(), std::max(share * box.width(), 1.5),
                              box.height());
            painter.fillRect(used, busyInk());
            drawLink(painter, laneCell(lane), {used.center().x(), used.top()});
        }
    }
}

void WarpView::paintBanks(QPainter& painter, const QRectF& area) const
{
    const auto words = lanesByUnit(m_picture, bankWidth);
    std::array<int, bankCount> heights{};
    for (const auto& [word, lanes] : words)
        ++heights[word % bankCount];
    const double row = area.height() / std::max(std::ranges::max(heights), 4);
    for (std::size_t bank = 0; bank < bankCount; ++bank) {
        const QRectF column(laneCell(bank).left(), area.top(), laneCell(bank).width(), area.height());
        painter.fillRect(column, colour(Colour::Grid));
        for (int pass = 0; pass < heights[bank]; ++pass)
            painter.fillRect(QRectF(column.left(), column.top() + pass * row, column.width(), row * 0.85),
                             pass == 0 ? busyInk() : colour(Colour::Error));
    }
    for (const auto& [word, lanes] : words)
        for (const std::size_t lane : lanes)
            drawLink(painter, laneCell(lane), {laneCell(word % bankCount).center().x(), area.top()});
}

} // namespace clyde
