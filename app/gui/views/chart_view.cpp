#include "gui/views/chart_view.h"

#include <QBoxLayout>
#include <QToolButton>

namespace clyde {

ChartView::ChartView(Qt::Orientations zoomable) : m_chart(new Chart(zoomable))
{
    body().addWidget(m_chart);
    setFocusProxy(m_chart);
    connect(m_chart, &Chart::moved, this, [this] {
        m_fitted = false;
        redraw();
    });
    connect(m_chart, &Chart::fitRequested, this, &ChartView::fit);
    connect(m_chart, &Chart::left, this, [this] { emit said({}); });
}

void ChartView::addZoomButtons()
{
    controls().addStretch();
    addButton("zoom-out", tr("Zoom out (-)"), [this] { m_chart->zoom(0.5); });
    addButton("zoom-in", tr("Zoom in (+)"), [this] { m_chart->zoom(2); });
    addButton("fit", tr("Show everything (0)"), [this] { fit(); });
}

void ChartView::present(bool isNew)
{
    if (isNew) {
        m_fitted = true;
        m_chart->setSeries({});
    }
    redraw();
}

void ChartView::redraw()
{
    m_drawnSize = m_chart->size();
    if (buffer().input)
        draw();
}

void ChartView::redrawOnResize()
{
    connect(m_chart, &Chart::resized, this, [this] {
        if (m_chart->size() != m_drawnSize)
            redraw();
    });
}

void ChartView::fit()
{
    m_fitted = true;
    presentAgain();
}

} // namespace clyde
