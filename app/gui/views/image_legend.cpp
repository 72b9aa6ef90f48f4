#include "gui/views/image_legend.h"

#include "gui/theme/colours.h"

#include <QPainter>

namespace clyde {
namespace {

constexpr int swatchSize = 12;

bool hasColourBar(const ImageCanvas::Scene& scene)
{
    return scene.shading.channels.size() == 1 && !scene.mismatchesOf.array;
}

std::vector<std::pair<QRgb, QString>> swatchesOf(const ImageCanvas::Scene& scene)
{
    std::vector<std::pair<QRgb, QString>> swatches;
    if (scene.hasNan)
        swatches.emplace_back(nanColour, "NaN");
    if (scene.hasInfinity)
        swatches.emplace_back(infinityColour, "±inf");
    return swatches;
}

} // namespace

int legendWidth(const ImageCanvas::Scene& scene, const QFontMetrics& metrics)
{
    if (!hasColourBar(scene) && swatchesOf(scene).empty())
        return 0;
    return swatchSize + 12 + metrics.horizontalAdvance(hasColourBar(scene) ? "-0.000888" : "±inf ");
}

void paintLegend(QPainter& painter, const QRect& area, const ImageCanvas::Scene& scene)
{
    const int line = painter.fontMetrics().height();
    QRect labels = area.adjusted(swatchSize + 5, 0, 0, 0);
    painter.setPen(colour(Colour::Muted));
    for (const auto& [tint, name] : swatchesOf(scene)) {
        painter.fillRect(area.left(), labels.bottom() - (line + swatchSize) / 2, swatchSize, swatchSize, QColor(tint));
        painter.drawText(labels, Qt::AlignBottom, name);
        labels.setBottom(labels.bottom() - line - 4);
    }
    if (!hasColourBar(scene))
        return;
    const auto colours = coloursOf(scene.shading.map);
    const QImage ramp(reinterpret_cast<const uchar*>(colours.data()), 1, int(colours.size()), QImage::Format_RGB32);
    const QRect bar(area.left(), labels.top(), swatchSize, labels.height());
    painter.drawImage(bar, ramp.mirrored());
    painter.drawText(labels, Qt::AlignTop, QString::number(scene.shading.high, 'g', 4));
    painter.drawText(labels, Qt::AlignBottom, QString::number(scene.shading.low, 'g', 4));
    painter.setPen(colour(Colour::Border));
    painter.drawRect(bar);
}

} // namespace clyde
