#pragma once

#include "data/raster.h"
#include "gui/models/background_job.h"
#include "gui/models/buffer_data.h"
#include "gui/widgets/canvas.h"

#include <QImage>

namespace clyde {

/// One slice of an array as a picture, with zoom and pan. It shades only what is in view, off the GUI thread.
class ImageCanvas : public Canvas {
    Q_OBJECT

public:
    struct Scene {
        ArrayPointer array; ///< null for an empty canvas
        Raster raster;
        std::uint64_t slice = 0;
        Shading shading;
        QString title;
        bool hasNan = false;
        bool hasInfinity = false;
        Reference mismatchesOf; ///< marks where the array differs from this, if it has an array
    };

    /// The point of the raster at the middle of the canvas, and its scale in screen pixels for each pixel.
    struct Camera {
        bool fitted = true;
        QPointF centre;
        double scale = 1;
    };

    ImageCanvas();

    void setScene(Scene scene);
    const Scene& scene() const { return m_scene; }
    Camera camera() const;
    void setCamera(const Camera& camera);
    void zoom(double factor) { zoomBy(factor, area().center()); }
    void fit() { moveCamera({}); }
    bool isBusy() const { return m_quick.isBusy() || m_thorough.isBusy(); }
    bool hasPicture() const { return !m_tile.isNull(); }
    /// Where a point of the raster is in the widget.
    QPointF toWidget(QPointF point) const;
    /// What the widget's actions are about: the pixel under the mouse, or the one that the keyboard marks.
    std::optional<std::uint64_t> pointedElement() const { return elementAt(pointer()); }

signals:
    void moved();
    void hovered(std::optional<std::uint64_t> element);
    void activated(std::uint64_t element);

protected:
    void paint(QPainter& painter) override;
    void pointAt(std::optional<QPointF> position) override;
    void movePointer(QPoint direction, bool far) override;
    void pick() override;
    void zoomBy(double factor, std::optional<QPointF> centre) override;
    bool dragBy(QPointF distance) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF area() const;
    double fittingScale() const;
    QPointF toRaster(QPointF point) const;
    std::optional<std::uint64_t> elementAt(QPointF point) const;
    RasterWindow visibleWindow() const;
    void moveCamera(const Camera& camera);
    QPointF pointer() const;
    void mark(QPointF point);
    void shade();
    void showTile(const RasterWindow& window, const QImage& tile);
    void paintValues(QPainter& painter) const;
    void paintMark(QPainter& painter) const;

    Scene m_scene;
    Camera m_camera;
    RasterWindow m_tileWindow;
    QImage m_tile;
    std::optional<QPointF> m_mouse;
    std::optional<QPointF> m_marked; ///< in the raster
    BackgroundJob m_quick;
    BackgroundJob m_thorough{BackgroundJob::Length::Long};
    unsigned m_requests = 0;
};

} // namespace clyde
