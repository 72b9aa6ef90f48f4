#include "gui/views/chart.h"

#include "gui/theme/theme.h"
#include "gui/widgets/canvas.h"

#include <qcustomplot.h>

#include <QScopedValueRollback>

#include <algorithm>
#include <cmath>

namespace clyde {
namespace {

/// The library refuses ranges beyond 1e250.
constexpr double largestPlotted = 1e240;
constexpr qsizetype fewPoints = 128;
constexpr std::array pointShapes{QCPScatterStyle::ssCircle, QCPScatterStyle::ssSquare, QCPScatterStyle::ssTriangle,
                                 QCPScatterStyle::ssDiamond, QCPScatterStyle::ssTriangleInverted};

/// Steps of at least one, with every digit written.
class WholeTicker : public QCPAxisTicker {
protected:
    double getTickStep(const QCPRange& range) override
    {
        const double step = QCPAxisTicker::getTickStep(range);
        return step < 10 ? std::max(1.0, std::floor(step)) : step;
    }
    QString getTickLabel(double tick, const QLocale& locale, QChar format, int precision) override
    {
        return std::fabs(tick) < 1e13 ? QLocale(QLocale::English).toString(tick + 0.0, 'f', 0)
                                      : QCPAxisTicker::getTickLabel(tick, locale, format, precision);
    }
};

QCPAxis* axisOf(QCustomPlot* plot, Qt::Orientation orientation)
{
    return orientation == Qt::Horizontal ? plot->xAxis : plot->yAxis;
}

QCPAbstractPlottable* addBars(QCustomPlot* plot, const Chart::Series& series, QColor tint)
{
    auto* bars = new QCPBars(plot->xAxis, plot->yAxis);
    bars->setWidth(series.barWidth);
    bars->setBaseValue(plot->yAxis->scaleType() == QCPAxis::stLogarithmic ? plot->yAxis->range().lower : 0);
    bars->setData(series.x, series.y, true);
    bars->setPen(QPen(tint, 0));
    // Qt shares a large blend among threads and waits for them, so only bars over others are translucent.
    if (plot->plottableCount() == 1)
        tint = blend(tint, colour(Colour::Base), series.faint ? 0.12F : 0.6F);
    else
        tint.setAlpha(series.faint ? 30 : 150);
    bars->setBrush(tint);
    bars->setAntialiased(false);
    return bars;
}

QCPAbstractPlottable* addGraph(QCustomPlot* plot, const Chart::Series& series, QColor tint)
{
    using Kind = Chart::Series::Kind;
    QCPGraph* graph = plot->addGraph(plot->xAxis, series.kind == Kind::NotFinite ? plot->yAxis2 : plot->yAxis);
    graph->setData(series.x, series.y, true);
    graph->setAdaptiveSampling(false);
    const bool isLine = series.kind == Kind::Line || series.kind == Kind::Limit;
    const bool few = isLine && series.x.size() <= fewPoints;
    tint.setAlpha(series.faint && !few ? 110 : 255);
    // Pens of width 0 are drawn many times faster than others.
    graph->setPen(QPen(tint, few ? 1.5 : 0, series.faint && few ? Qt::DashLine : Qt::SolidLine));
    graph->setAntialiased(isLine);
    if (series.kind == Kind::NotFinite || series.kind == Kind::Legend || series.kind == Kind::Points)
        graph->setLineStyle(QCPGraph::lsNone);
    if (series.kind == Kind::NotFinite)
        graph->setScatterStyle({QCPScatterStyle::ssCross, 8});
    else if (series.kind == Kind::Points)
        graph->setScatterStyle({pointShapes.at(series.colour % pointShapes.size()), tint, tint, 9});
    else if ((few && series.kind == Kind::Line) || series.kind == Kind::Legend)
        graph->setScatterStyle({series.faint ? QCPScatterStyle::ssCircle : QCPScatterStyle::ssDisc, 4.5});
    return graph;
}

} // namespace

Chart::Range Chart::Range::padded(double share) const
{
    const double from = std::clamp(low, -largestPlotted, largestPlotted);
    const double to = std::clamp(high, -largestPlotted, largestPlotted);
    const double least = std::max(std::fabs(from) * 1e-12, 1e-270);
    const double margin = to > from ? std::max((to - from) * share, least) : std::max(std::fabs(from) * 0.1, 0.5);
    return {from - margin, to + margin};
}

Chart::Chart(Qt::Orientations zoomable, QWidget* parent)
    : QWidget(parent), m_plot(new QCustomPlot), m_zoomable(zoomable)
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(m_plot);
    setFocusProxy(m_plot);
    m_plot->setFocusPolicy(Qt::StrongFocus);
    m_plot->setAccessibleName(tr("Chart"));
    m_plot->setAccessibleDescription(tr("Plus and minus zoom, the arrow keys pan, and 0 shows everything."));
    m_plot->installEventFilter(this);
    // The overlay would otherwise have a picture of its own, to allocate, clear and blend for nothing.
    m_plot->layer("overlay")->setMode(QCPLayer::lmLogical);
    m_plot->setLocale(QLocale::c());
    m_plot->setPlottingHints(QCP::phCacheLabels | QCP::phFastPolylines);
    m_plot->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    m_plot->axisRect()->setRangeDrag(zoomable);
    m_plot->axisRect()->setRangeZoom(zoomable);
    m_plot->axisRect()->setMinimumMargins({8, 8, 16, 4});
    m_plot->axisRect()->insetLayout()->setMargins({4, 4, 4, 4});
    m_plot->legend->setRowSpacing(0);
    m_plot->legend->setMargins({4, 2, 4, 2});
    m_plot->yAxis2->setRange(0, 1.04);
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setSubTicks(false);
        axis->setTickLength(0, 3);
        axis->setNumberFormat("g");
        axis->setNumberPrecision(9);
        connect(axis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this, &Chart::finishMove);
    }
    connect(&Theme::instance(), &Theme::changed, this, &Chart::applyTheme);
    applyTheme();
}

void Chart::applyTheme()
{
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    m_plot->setBackground(colour(Colour::Base));
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        const QPen line(colour(m_plot->hasFocus() ? Colour::Accent : Colour::StrongBorder), 0);
        axis->setBasePen(line);
        axis->setTickPen(line);
        axis->setTickLabelColor(colour(Colour::Muted));
        axis->setTickLabelFont(small);
        axis->setLabelColor(colour(Colour::Muted));
        axis->setLabelFont(small);
        axis->setLabelPadding(2);
        axis->grid()->setPen(QPen(colour(Colour::Grid), 0));
        axis->grid()->setZeroLinePen(QPen(colour(Colour::Border), 0));
    }
    QColor backing = colour(Colour::Base);
    backing.setAlpha(225);
    m_plot->legend->setBrush(backing);
    m_plot->legend->setBorderPen(QPen(colour(Colour::Border), 0));
    m_plot->legend->setTextColor(colour(Colour::Text));
    m_plot->legend->setFont(small);
    // Rows only as tall as their text would cut off underscores.
    m_plot->legend->setIconSize(18, QFontMetrics(small).height() + 2);
    setSeries(m_series);
}

void Chart::setSeries(std::vector<Series> series)
{
    m_series = std::move(series);
    m_plot->clearPlottables();
    for (const Series& one : m_series)
        addToPlot(one);
    m_plot->legend->setVisible(m_plot->legend->itemCount() > 1);
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void Chart::addToPlot(const Series& series)
{
    const QColor tint = series.kind == Series::Kind::NotFinite ? colour(Colour::NotFinite)
                        : series.kind == Series::Kind::Limit   ? colour(Colour::Muted)
                                                               : seriesColour(series.colour);
    (series.kind == Series::Kind::Bars ? addBars : addGraph)(m_plot, series, tint)->setName(series.name);
}

void Chart::setPicture(const QImage& picture, Range x, Range y)
{
    m_plot->clearItems();
    auto* item = new QCPItemPixmap(m_plot);
    item->setPixmap(QPixmap::fromImage(picture));
    item->setScaled(true, Qt::IgnoreAspectRatio, Qt::FastTransformation);
    item->topLeft->setCoords(x.low, y.high);
    item->bottomRight->setCoords(x.high, y.low);
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void Chart::setRange(Qt::Orientation axis, Range range)
{
    const QScopedValueRollback setting(m_setting, true);
    axisOf(m_plot, axis)->setRange(range.low, range.high);
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

Chart::Range Chart::range(Qt::Orientation axis) const
{
    const QCPRange range = axisOf(m_plot, axis)->range();
    return {range.lower, range.upper};
}

void Chart::setWholeTicks(Qt::Orientation axis, bool whole)
{
    axisOf(m_plot, axis)->setTicker(QSharedPointer<QCPAxisTicker>(whole ? new WholeTicker : new QCPAxisTicker));
}

void Chart::setAxis(Qt::Orientation axis, const QString& title, bool logarithmic)
{
    const QScopedValueRollback setting(m_setting, true);
    QCPAxis* chosen = axisOf(m_plot, axis);
    chosen->setLabel(title);
    chosen->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    chosen->setTicker(QSharedPointer<QCPAxisTicker>(logarithmic ? new QCPAxisTickerLog : new QCPAxisTicker));
}

void Chart::setLegendCorner(Qt::Alignment corner)
{
    m_plot->axisRect()->insetLayout()->setInsetAlignment(0, corner);
}

QSize Chart::plotSize() const
{
    const QSize laidOut = m_plot->axisRect()->size();
    return (laidOut.width() > width() / 2 ? laidOut : size()).expandedTo({16, 16});
}

void Chart::zoom(double factor)
{
    const QPointF middle = pointAt(QRectF(m_plot->axisRect()->rect()).center());
    for (const Qt::Orientation axis : {Qt::Horizontal, Qt::Vertical})
        if (m_zoomable.testFlag(axis))
            axisOf(m_plot, axis)->scaleRange(1 / factor, axis == Qt::Horizontal ? middle.x() : middle.y());
}

void Chart::finishMove()
{
    if (m_setting)
        return;
    if (m_bounds) {
        const QCPRange wanted = m_plot->xAxis->range();
        const double half = std::max(wanted.size(), 2.0) / 2;
        const QCPRange allowed =
            QCPRange(wanted.center() - half, wanted.center() + half).bounded(m_bounds->low, m_bounds->high);
        setRange(Qt::Horizontal, {allowed.lower, allowed.upper});
    }
    // The library scales a whole picture in order to draw part of it.
    if (const auto* item = qobject_cast<QCPItemPixmap*>(m_plot->itemCount() > 0 ? m_plot->item() : nullptr))
        if ((item->bottomRight->pixelPosition() - item->topLeft->pixelPosition()).manhattanLength() >
            3 * (width() + height()))
            m_plot->clearItems();
    m_plot->replot(QCustomPlot::rpQueuedReplot);
    emit moved();
}

QPointF Chart::pointAt(QPointF position) const
{
    return {m_plot->xAxis->pixelToCoord(position.x()), m_plot->yAxis->pixelToCoord(position.y())};
}

/// By pixels, which suits a logarithmic axis too.
void Chart::pan(QPoint direction)
{
    const QRectF shown = m_plot->axisRect()->rect();
    const QRectF wanted = shown.translated(direction.x() * shown.width() / 8, direction.y() * shown.height() / 8);
    const QPointF from = pointAt(wanted.bottomLeft());
    const QPointF to = pointAt(wanted.topRight());
    if (direction.x() != 0 && m_zoomable.testFlag(Qt::Horizontal))
        m_plot->xAxis->setRange(from.x(), to.x());
    if (direction.y() != 0 && m_zoomable.testFlag(Qt::Vertical))
        m_plot->yAxis->setRange(from.y(), to.y());
}

/// The middle of the chart is the keyboard's pointer.
bool Chart::handleKey(int key)
{
    const auto middle = [this] { return pointAt(QRectF(m_plot->axisRect()->rect()).center()); };
    if (isEnterKey(key)) {
        emit activated(middle());
        return true;
    }
    if (const std::optional<double> factor = zoomOfKey(key)) {
        *factor > 0 ? zoom(*factor) : emit fitRequested();
    } else if (const QPoint direction = directionOfKey(key); !direction.isNull()) {
        pan(direction);
    } else {
        return false;
    }
    emit hovered(middle());
    return true;
}

bool Chart::eventFilter(QObject*, QEvent* event)
{
    const auto point = [this, event] { return pointAt(static_cast<QMouseEvent*>(event)->position()); };
    switch (event->type()) {
    case QEvent::KeyPress:
        return handleKey(static_cast<QKeyEvent*>(event)->key());
    case QEvent::MouseMove:
        emit hovered(point());
        break;
    case QEvent::MouseButtonDblClick:
        emit activated(point());
        break;
    case QEvent::Leave:
        emit left();
        break;
    case QEvent::Resize:
        // The library would draw at once, for each of the sizes that a new layout goes through.
        m_plot->setViewport(m_plot->rect());
        m_plot->replot(QCustomPlot::rpQueuedReplot);
        QMetaObject::invokeMethod(this, &Chart::resized, Qt::QueuedConnection);
        return true;
    case QEvent::FocusIn:
    case QEvent::FocusOut:
        applyTheme();
        break;
    default:
        break;
    }
    return false;
}

} // namespace clyde
