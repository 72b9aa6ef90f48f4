#pragma once

#include "gui/views/image_canvas.h"

namespace clyde {

/// The width that the key to a scene's colours takes; 0 if it needs none.
int legendWidth(const ImageCanvas::Scene& scene, const QFontMetrics& metrics);
void paintLegend(QPainter& painter, const QRect& area, const ImageCanvas::Scene& scene);

} // namespace clyde
