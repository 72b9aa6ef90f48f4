#include "gui/views/image_canvas.h"

#include "base/checked.h"
#include "gui/theme/colours.h"
#include "gui/views/image_legend.h"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace clyde {
namespace {

constexpr int canvasMargin = 6;
constexpr double largestScale = 160;
constexpr double scaleForValues = 40;

/// Takes over the pixels.
QImage imageOf(Pixels pixels, const RasterWindow& window)
{
    auto* kept = new Pixels(std::move(pixels));
    return {reinterpret_cast<const uchar*>(kept->data()),
            int(window.columns),
            int(window.rows),
            QImage::Format_ARGB32_Premultiplied,
            [](void* owner) { delete static_cast<Pixels*>(owner); },
            kept};
}

/// Widens each pixel that `marks` has to a square, so that a lone one can be seen.
void overlayMarks(Pixels& pixels, const Pixels& marks, const RasterWindow& window, std::size_t reach)
{
    for (std::size_t i = 0; i < marks.size(); ++i) {
        if (marks[i] == 0)
            continue;
        const std::size_t x = i % window.columns;
        const std::size_t y = i / window.columns;
        for (std::size_t row = y - std::min(y, reach); row <= std::min(y + reach, window.rows - 1); ++row)
            std::fill(&pixels[row * window.columns + x - std::min(x, reach)],
                      &pixels[row * window.columns + std::min(x + reach, window.columns - 1)] + 1, marks[i]);
    }
}

QImage shadeScene(const ImageCanvas::Scene& scene, const RasterWindow& window, std::optional<std::size_t> markReach,
                  const std::stop_token& stop)
{
    Pixels pixels = shadeWindow(*scene.array, scene.raster, window, scene.shading);
    if (markReach) {
        Pixels marks(pixels.size());
        if (scene.mismatchesOf.array)
            markMismatches(*scene.array, scene.mismatchesOf, scene.raster, window, marks, stop);
        else
            markNotFinite(*scene.array, scene.raster, window, scene.shading, marks, stop);
        overlayMarks(pixels, marks, window, *markReach);
    }
    return imageOf(std::move(pixels), window);
}

} // namespace

ImageCanvas::ImageCanvas() : Canvas(tr("Picture"))
{
    setCursor(Qt::CrossCursor);
    setMinimumSize(80, 40);
    setPicksOnDoubleClick();
    setAccessibleDescription(tr("The arrow keys move a mark, and Enter opens its pixel. Plus and minus zoom, 0 fits, "
                                "and 1 shows actual size."));
}

void ImageCanvas::setScene(Scene scene)
{
    if (!scene.array || scene.raster.width != m_scene.raster.width || scene.raster.height != m_scene.raster.height) {
        m_quick.cancel();
        m_thorough.cancel();
    }
    if (!scene.array)
        m_tile = {};
    m_scene = std::move(scene);
    shade();
}

QRectF ImageCanvas::area() const
{
    const int title = m_scene.title.isEmpty() ? 0 : fontMetrics().height();
    const QRect inner = rect().adjusted(canvasMargin, canvasMargin + title,
                                        -canvasMargin - legendWidth(m_scene, fontMetrics()), -canvasMargin);
    return {inner.topLeft(), inner.size().expandedTo({1, 1})};
}

double ImageCanvas::fittingScale() const
{
    const QSizeF room = area().size();
    return std::min(
        {room.width() / double(m_scene.raster.width), room.height() / double(m_scene.raster.height), largestScale});
}

ImageCanvas::Camera ImageCanvas::camera() const
{
    const QPointF size(double(m_scene.raster.width), double(m_scene.raster.height));
    if (m_camera.fitted)
        return {true, size / 2, fittingScale()};
    const double scale = m_camera.scale;
    const auto keepInView = [scale](double centre, double extent, double room) {
        const double half = std::min(room / scale, extent) / 2;
        return std::clamp(centre, half, extent - half);
    };
    const QSizeF room = area().size();
    return {false,
            {keepInView(m_camera.centre.x(), size.x(), room.width()),
             keepInView(m_camera.centre.y(), size.y(), room.height())},
            scale};
}

void ImageCanvas::setCamera(const Camera& camera)
{
    m_camera = camera;
    shade();
    update();
}

void ImageCanvas::moveCamera(const Camera& camera)
{
    setCamera(camera);
    emit moved();
}

QPointF ImageCanvas::toWidget(QPointF point) const
{
    const Camera view = camera();
    return area().center() + (point - view.centre) * view.scale;
}

QPointF ImageCanvas::toRaster(QPointF point) const
{
    const Camera view = camera();
    return view.centre + (point - area().center()) / view.scale;
}

std::optional<std::uint64_t> ImageCanvas::elementAt(QPointF point) const
{
    const QPointF at = toRaster(point);
    const Raster& raster = m_scene.raster;
    if (!m_scene.array || !area().contains(point) || at.x() < 0 || at.y() < 0 || at.x() >= double(raster.width) ||
        at.y() >= double(raster.height))
        return std::nullopt;
    const std::uint64_t element = raster.elementAt(m_scene.slice, std::uint64_t(at.y()), std::uint64_t(at.x()));
    return element < m_scene.array->count() ? std::optional(element) : std::nullopt;
}

RasterWindow ImageCanvas::visibleWindow() const
{
    RasterWindow window{.slice = m_scene.slice};
    window.step = std::max<std::uint64_t>(1, std::uint64_t(1 / (camera().scale * devicePixelRatio())));
    const auto cover = [&window](double from, double to, std::uint64_t extent, std::uint64_t& start) {
        start = std::uint64_t(std::clamp(from, 0.0, double(extent - 1))) / window.step * window.step;
        return divideUp(std::uint64_t(std::clamp(std::ceil(to), double(start + 1), double(extent))) - start,
                        window.step);
    };
    const QPointF from = toRaster(area().topLeft());
    const QPointF to = toRaster(area().bottomRight());
    window.columns = cover(from.x(), to.x(), m_scene.raster.width, window.left);
    window.rows = cover(from.y(), to.y(), m_scene.raster.height, window.top);
    return window;
}

void ImageCanvas::shade()
{
    m_thorough.cancel();
    if (!m_scene.array || !isVisible()) {
        update();
        return;
    }
    const RasterWindow window = visibleWindow();
    const double tileScale = camera().scale * double(window.step);
    std::optional<std::size_t> reach;
    if (m_scene.mismatchesOf.array || ((m_scene.hasNan || m_scene.hasInfinity) && tileScale < 2))
        reach = tileScale < 2 ? std::size_t(std::lround(1.5 / tileScale)) : 0;
    const bool marksAreSlow = reach && window.step > 2;
    const auto render = [this, scene = m_scene, window](std::optional<std::size_t> markReach,
                                                        const std::stop_token& stop) {
        return [this, window, tile = shadeScene(scene, window, markReach, stop)] { showTile(window, tile); };
    };
    m_quick.start([=, this, request = ++m_requests](const std::stop_token& stop) {
        return [=, this, finish = render(marksAreSlow ? std::nullopt : reach, stop)] {
            if (marksAreSlow && request == m_requests)
                m_thorough.start([=](const std::stop_token& later) { return render(reach, later); });
            finish();
        };
    });
}

void ImageCanvas::showTile(const RasterWindow& window, const QImage& tile)
{
    m_tileWindow = window;
    m_tile = tile;
    update();
}

void ImageCanvas::paint(QPainter& painter)
{
    if (!m_scene.array || !hasPicture())
        return;
    const QRectF whole(toWidget({0, 0}), toWidget({double(m_scene.raster.width), double(m_scene.raster.height)}));
    const QRectF shown = whole.adjusted(0, 0, whole.width() < 1 ? 1 : 0, whole.height() < 1 ? 1 : 0) & area();
    painter.setPen(colour(Colour::Muted));
    painter.drawText(QPointF(shown.left(), shown.top() - fontMetrics().descent() - 2), m_scene.title);
    const QRect room = area().toRect();
    paintLegend(painter, {int(shown.right()) + 9, room.top(), legendWidth(m_scene, fontMetrics()), room.height()},
                m_scene);
    painter.setPen(colour(Colour::Border));
    painter.drawRect(shown.toRect().adjusted(-1, -1, 0, 0));

    painter.setClipRect(shown);
    const double tileScale = camera().scale * double(m_tileWindow.step);
    painter.setRenderHint(QPainter::SmoothPixmapTransform, tileScale * devicePixelRatio() < 1);
    painter.drawImage(
        QRectF(toWidget({double(m_tileWindow.left), double(m_tileWindow.top)}), QSizeF(m_tile.size()) * tileScale),
        m_tile);
    if (m_tileWindow.step == 1 &&
        camera().scale >= std::max(scaleForValues, double(m_scene.shading.channels.size()) * fontMetrics().height()))
        paintValues(painter);
    painter.setClipping(false);
    if (hasFocus() && m_marked && !m_mouse)
        paintMark(painter);
}

void ImageCanvas::paintMark(QPainter& painter) const
{
    const QPointF at = toRaster(pointer());
    const double side = std::max(camera().scale, 7.0);
    QRectF ring(0, 0, side, side);
    ring.moveCenter(toWidget({std::floor(at.x()) + 0.5, std::floor(at.y()) + 0.5}));
    for (const auto& [ink, width] : {std::pair(Qt::black, 3), std::pair(Qt::white, 1)}) {
        painter.setPen(QPen(QColor(ink), width));
        painter.drawRect(ring);
    }
}

void ImageCanvas::paintValues(QPainter& painter) const
{
    const double scale = camera().scale;
    const RasterWindow window = visibleWindow();
    const int digits = std::clamp(int(scale / fontMetrics().horizontalAdvance('0')) - 4, 2, 7);
    std::vector<std::byte> scratch;
    for (std::uint64_t y = window.top; y < window.top + window.rows; ++y) {
        for (std::uint64_t x = window.left; x < window.left + window.columns; ++x) {
            const std::uint64_t element = m_scene.raster.elementAt(m_scene.slice, y, x);
            const QPoint inTile(int(x - m_tileWindow.left), int(y - m_tileWindow.top));
            if (element >= m_scene.array->count() || !m_tile.valid(inTile))
                continue;
            const std::byte* pixel = m_scene.array->read(element, m_scene.raster.elementsPerPixel, scratch).data();
            QStringList lines;
            for (const Column& channel : m_scene.shading.channels) {
                const Number value = loadScalar(channel.scalar, pixel + channel.offset);
                lines << QString::number(value.toDouble(), 'g', value.isInteger() ? digits + 2 : digits);
                if (fontMetrics().horizontalAdvance(lines.back()) > scale - 2)
                    lines.back() = "…";
            }
            const QRectF cell(toWidget({double(x), double(y)}), QSizeF(scale, scale));
            painter.setPen(QColor(128, 128, 128, 110));
            painter.drawRect(cell);
            painter.setPen(inkOn(m_tile.pixelColor(inTile)));
            painter.drawText(cell, Qt::AlignCenter, lines.join('\n'));
        }
    }
}

void ImageCanvas::resizeEvent(QResizeEvent*)
{
    shade();
}

void ImageCanvas::showEvent(QShowEvent*)
{
    shade();
}

void ImageCanvas::contextMenuEvent(QContextMenuEvent* event)
{
    const QPointF position = event->reason() == QContextMenuEvent::Mouse ? event->pos() : pointer();
    if (!elementAt(position))
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (QAction* action : actions()) {
        // The mouse will have left the pixel by the time that it chooses.
        QAction* entry = menu->addAction(action->icon(), action->text() + '\t' + action->shortcut().toString());
        connect(entry, &QAction::triggered, this, [this, action, position] {
            m_mouse = position;
            action->trigger();
        });
    }
    menu->popup(mapToGlobal(position.toPoint()));
}

QPointF ImageCanvas::pointer() const
{
    const bool isMarkInView = m_marked && elementAt(toWidget(*m_marked));
    return m_mouse.value_or(isMarkInView ? toWidget(*m_marked) : area().center());
}

void ImageCanvas::pointAt(std::optional<QPointF> position)
{
    m_mouse = position;
    if (std::exchange(m_marked, std::nullopt))
        update();
    emit hovered(position ? pointedElement() : std::nullopt);
}

/// Marks the nearest pixel, and brings it into view.
void ImageCanvas::mark(QPointF point)
{
    const auto middleOf = [](double at, std::uint64_t extent) {
        return std::clamp(std::floor(at), 0.0, double(extent - 1)) + 0.5;
    };
    m_mouse.reset();
    m_marked = {middleOf(point.x(), m_scene.raster.width), middleOf(point.y(), m_scene.raster.height)};
    if (!area().contains(toWidget(*m_marked)))
        moveCamera({false, *m_marked, camera().scale});
    update();
    emit hovered(pointedElement());
}

void ImageCanvas::movePointer(QPoint direction, bool far)
{
    const double stride = std::max(1.0, std::floor(6 / camera().scale)) * (far ? 8 : 1);
    mark(toRaster(pointer()) + QPointF(direction) * stride);
}

void ImageCanvas::pick()
{
    if (const auto element = pointedElement())
        emit activated(*element);
}

void ImageCanvas::zoomBy(double factor, std::optional<QPointF> centre)
{
    const QPointF fixed = centre.value_or(pointer());
    const QPointF inRaster = toRaster(fixed);
    const double scale = std::min(camera().scale * factor, largestScale);
    if (factor < 1 && scale <= fittingScale())
        fit();
    else
        moveCamera({false, inRaster - (fixed - area().center()) / scale, scale});
    if (!centre)
        mark(inRaster);
}

bool ImageCanvas::dragBy(QPointF distance)
{
    const Camera view = camera();
    if (!view.fitted)
        moveCamera({false, view.centre - distance / view.scale, view.scale});
    return !view.fitted;
}

void ImageCanvas::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_1)
        return Canvas::keyPressEvent(event);
    const QPointF inRaster = toRaster(pointer());
    moveCamera({false, inRaster, 1 / devicePixelRatio()});
    mark(inRaster);
}

} // namespace clyde
