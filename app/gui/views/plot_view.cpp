#include "gui/views/plot_view.h"

#include "data/plotting.h"

#include <algorithm>
#include <cmath>

namespace clyde {
namespace {

constexpr std::size_t maxPlottedColumns = 4;

struct PlotRequest {
    std::vector<BufferView::Side> sides;
    ColumnRange columns;
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    std::size_t points = 0;
};

struct PlottedLines {
    std::vector<Chart::Series> series;
    Chart::Series notFinite{Chart::Series::Kind::NotFinite, PlotView::tr("NaN or infinity")};
    Chart::Range values{HUGE_VAL, -HUGE_VAL};

    void add(Chart::Series line, std::span<const EnvelopePoint> envelope)
    {
        for (const EnvelopePoint& point : envelope) {
            // A band is one line that goes up and down in turn.
            const bool rising = line.x.size() % 4 == 0;
            line.x << point.index;
            line.y << (rising ? point.low : point.high);
            if (line.kind == Chart::Series::Kind::Band) {
                line.x << point.index;
                line.y << (rising ? point.high : point.low);
            }
            values = {std::fmin(values.low, point.low), std::fmax(values.high, point.high)};
            if (point.notFinite)
                notFinite.x << point.index;
        }
        series.push_back(std::move(line));
    }
};

PlottedLines plotLines(const PlotRequest& request, const Effort& effort)
{
    PlottedLines lines;
    const std::vector<Column> columns = columnsOf(request.sides[0].array->type);
    const auto kind = request.count > request.points ? Chart::Series::Kind::Band : Chart::Series::Kind::Line;
    for (const BufferView::Side& side : request.sides) {
        const bool faint = !side.isOutput && request.sides.size() > 1;
        for (std::size_t i = 0; i < request.columns.count; ++i) {
            const std::size_t column = request.columns.first + i;
            const int colour = faint && request.columns.count == 1 ? 1 : static_cast<int>(i);
            lines.add({kind, seriesName(side, columns[column]), colour, faint},
                      computeEnvelope(*side.array, column, request.first, request.count, request.points, effort));
        }
    }
    if (!lines.notFinite.x.isEmpty()) {
        std::sort(lines.notFinite.x.begin(), lines.notFinite.x.end());
        lines.notFinite.x.erase(std::unique(lines.notFinite.x.begin(), lines.notFinite.x.end()),
                                lines.notFinite.x.end());
        lines.notFinite.y.fill(1, lines.notFinite.x.size());
        lines.series.push_back(lines.notFinite);
    }
    return lines;
}

} // namespace

PlotView::PlotView() : ChartView(Qt::Horizontal)
{
    addSideChoice(Sides::Output);
    addColumnChoice();
    addZoomButtons();
    redrawOnResize();
    chart().setAxis(Qt::Horizontal, tr("Index"), false);
    chart().setWholeTicks(Qt::Horizontal, true);
    connect(&chart(), &Chart::hovered, this, [this](QPointF point) {
        const auto element = elementAt(point);
        emit said(element ? describeElement(buffer().name, *sides().back().array, *element, columns()) : QString());
    });
    connect(&chart(), &Chart::activated, this, [this](QPointF point) {
        if (const auto element = elementAt(point))
            emit elementActivated(*element);
    });
}

std::optional<std::uint64_t> PlotView::elementAt(QPointF point) const
{
    const double index = std::round(point.x());
    if (index < 0 || index >= static_cast<double>(buffer().input->count()))
        return std::nullopt;
    return static_cast<std::uint64_t>(index);
}

void PlotView::draw()
{
    const auto last = static_cast<double>(buffer().input->count() - 1);
    // With a margin, so that the axis does not hide the first element.
    const Chart::Range whole = Chart::Range{-0.5, last + 0.5}.padded(0.01);
    chart().setBounds(whole);
    if (isFitted() || chart().range(Qt::Horizontal).low > last)
        chart().setRange(Qt::Horizontal, whole);
    const Chart::Range shown = chart().range(Qt::Horizontal);

    PlotRequest request{sides(), columns().value_or(ColumnRange{0, columnsOf(buffer().input->type).size()})};
    request.columns.count = std::min(request.columns.count, maxPlottedColumns);
    request.first = static_cast<std::uint64_t>(std::clamp(std::floor(shown.low), 0.0, last));
    request.count = static_cast<std::uint64_t>(std::clamp(std::ceil(shown.high), 0.0, last)) + 1 - request.first;
    request.points = static_cast<std::size_t>(chart().width() * devicePixelRatio()) + 16;
    reduce(request.count, [this, request](const Effort& effort) {
        return [this, lines = plotLines(request, effort)] {
            chart().setRange(Qt::Vertical,
                             (lines.values.low <= lines.values.high ? lines.values : Chart::Range()).padded(0.08));
            chart().setSeries(lines.series);
        };
    });
}

} // namespace clyde
