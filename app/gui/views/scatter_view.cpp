#include "gui/views/scatter_view.h"

#include "data/plotting.h"
#include "data/tally.h"
#include "gui/theme/theme.h"

#include <QComboBox>
#include <QPainter>

namespace clyde {
namespace {

struct ScatterRequest {
    std::vector<BufferView::Side> sides;
    std::vector<QColor> colours;
    GridAxis x;
    GridAxis y;
    bool fit = false;
    double pixelRatio = 1;
};

void fitAxis(GridAxis& axis, const ScatterRequest& request, const Effort& effort)
{
    Tally tally;
    for (const BufferView::Side& side : request.sides)
        tally.add(tallyArray(*side.array, ColumnRange{axis.column, 1}, effort));
    const Chart::Range found{static_cast<double>(tally.min), static_cast<double>(tally.max)};
    const Chart::Range range = (tally.hasFinite() ? found : Chart::Range()).padded(0.05);
    axis.low = range.low;
    axis.high = range.high;
}

QImage drawPoints(const ScatterRequest& request, const Effort& effort)
{
    const auto width = static_cast<int>(request.x.cells);
    const auto height = static_cast<int>(request.y.cells);
    QImage picture(width, height, QImage::Format_ARGB32_Premultiplied);
    picture.fill(Qt::transparent);
    for (std::size_t side = 0; side < request.sides.size(); ++side) {
        const auto grid = markPoints(*request.sides[side].array, request.x, request.y, effort);
        const auto points = std::count(grid.begin(), grid.end(), 1);
        const double radius = (points < 500 ? 2.5 : 1.4) * request.pixelRatio;
        const bool hollow = side + 1 < request.sides.size();
        QPainter painter(&picture);
        painter.setRenderHint(QPainter::Antialiasing, points < 10000);
        painter.setPen(hollow ? QPen(request.colours[side], 0) : Qt::NoPen);
        painter.setBrush(hollow ? QBrush() : request.colours[side]);
        for (int i = 0; i < width * height; ++i) {
            const QPoint at(i % width, height - 1 - i / width);
            if (grid[i] != 0 && points < 10000)
                painter.drawEllipse(at + QPointF(0.5, 0.5), radius, radius);
            else if (grid[i] != 0)
                painter.fillRect(at.x(), at.y(), 1, 1, request.colours[side]);
        }
    }
    return picture;
}

} // namespace

ScatterView::ScatterView() : ChartView(Qt::Horizontal | Qt::Vertical)
{
    addSideChoice(Sides::Output);
    m_across = addChoice(tr("Horizontal axis"));
    m_up = addChoice(tr("Vertical axis"));
    addZoomButtons();
    connect(&Theme::instance(), &Theme::changed, this, &ScatterView::redraw);
    redrawOnResize();
    connect(&chart(), &Chart::hovered, this, [this](QPointF point) {
        emit said(QString("(%1, %2)").arg(point.x(), 0, 'g', 5).arg(point.y(), 0, 'g', 5));
    });
}

void ScatterView::listAxes()
{
    QStringList names;
    for (const Column& column : columnsOf(buffer().input->type))
        if (names.size() < 512)
            names << QString::fromStdString(column.name);
    if (names == m_names)
        return;
    m_names = names;
    for (QComboBox* choice : {m_across, m_up}) {
        const QSignalBlocker blocker(choice);
        choice->clear();
        for (const QString& name : names)
            choice->addItem((choice == m_across ? tr("Across: %1") : tr("Up: %1")).arg(name));
        choice->setCurrentIndex(choice == m_up && names.size() > 1 ? 1 : 0);
    }
}

void ScatterView::draw()
{
    listAxes();
    const QSize size = chart().plotSize() * devicePixelRatio();
    const auto axisFor = [this](const QComboBox* choice, Qt::Orientation orientation, int cells) {
        const Chart::Range range = chart().range(orientation);
        return GridAxis{static_cast<std::size_t>(choice->currentIndex()), range.low, range.high,
                        static_cast<std::size_t>(cells)};
    };
    ScatterRequest request{sides(),
                           {},
                           axisFor(m_across, Qt::Horizontal, size.width()),
                           axisFor(m_up, Qt::Vertical, size.height()),
                           isFitted(),
                           devicePixelRatio()};
    std::vector<Chart::Series> legend;
    for (const Side& side : request.sides) {
        const bool faint = !side.isOutput && request.sides.size() > 1;
        legend.push_back({Chart::Series::Kind::Legend, side.name, faint ? 1 : 0, faint});
        request.colours.push_back(seriesColour(legend.back().colour));
    }
    reduce(buffer().input->count(), [this, request, legend](const Effort& effort) {
        ScatterRequest fitted = request;
        if (request.fit) {
            fitAxis(fitted.x, request, effort);
            fitAxis(fitted.y, request, effort);
        }
        const Chart::Range x{fitted.x.low, fitted.x.high};
        const Chart::Range y{fitted.y.low, fitted.y.high};
        return [this, x, y, legend, picture = drawPoints(fitted, effort)] {
            if (isFitted()) {
                chart().setRange(Qt::Horizontal, x);
                chart().setRange(Qt::Vertical, y);
            }
            chart().setPicture(picture, x, y);
            chart().setSeries(legend);
        };
    });
}

} // namespace clyde
