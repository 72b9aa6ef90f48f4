#pragma once

#include "gui/views/buffer_view.h"
#include "gui/views/chart.h"

namespace clyde {

/// A view whose body is a chart. It fits its data until the user zooms or pans.
class ChartView : public BufferView {
    Q_OBJECT

protected:
    explicit ChartView(Qt::Orientations zoomable);

    /// Call after adding the view's own controls.
    void addZoomButtons();
    void present(bool isNew) final;
    virtual void draw() = 0;
    /// Does nothing while the view has no buffer.
    void redraw();
    /// For a view whose drawing is made for the chart's size.
    void redrawOnResize();

    Chart& chart() const { return *m_chart; }
    bool isFitted() const { return m_fitted; }

private:
    void fit();

    Chart* m_chart;
    QSize m_drawnSize;
    bool m_fitted = true;
};

} // namespace clyde
