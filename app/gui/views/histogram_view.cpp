#include "gui/views/histogram_view.h"

#include "base/units.h"

#include <QComboBox>
#include <QToolButton>

#include <algorithm>
#include <cmath>

namespace clyde {
namespace {

struct HistogramRequest {
    std::vector<BufferView::Side> sides;
    std::optional<ColumnRange> columns;
    std::optional<Chart::Range> range;
    bool integers = false;
    std::size_t bins = 0;
};

Bins chooseBins(const HistogramRequest& request, const Effort& effort)
{
    Tally tally;
    if (request.range) {
        tally.min = request.integers ? std::round(request.range->low) : request.range->low;
        tally.max = request.integers ? std::round(request.range->high) : request.range->high;
    } else {
        for (const BufferView::Side& side : request.sides)
            tally.add(tallyArray(*side.array, request.columns, effort));
    }
    return binsFor(tally, request.integers, request.bins);
}

std::vector<Chart::Series> countBars(const HistogramRequest& request, const Bins& bins, const Effort& effort)
{
    std::vector<Chart::Series> series;
    for (const BufferView::Side& side : request.sides) {
        const bool faint = !side.isOutput && request.sides.size() > 1;
        Chart::Series bars{Chart::Series::Kind::Bars, side.name, faint ? 1 : 0, faint};
        bars.barWidth = bins.edge(1) - bins.edge(0);
        // A first look at a sample is scaled up, so that the bars barely move when the true counts arrive.
        const double scale = std::ceil(static_cast<double>(side.array->count()) / static_cast<double>(effort.elements));
        for (const std::uint64_t count : computeHistogram(*side.array, request.columns, bins, effort)) {
            bars.x << bins.edge(bars.x.size()) + bars.barWidth / 2;
            bars.y << static_cast<double>(count) * scale;
        }
        series.push_back(std::move(bars));
    }
    return series;
}

} // namespace

HistogramView::HistogramView() : ChartView(Qt::Horizontal)
{
    addSideChoice(Sides::Output);
    addColumnChoice();
    m_binChoice = addChoice(tr("Number of bins"));
    for (const int bins : {16, 32, 64, 128, 256, 1024})
        m_binChoice->addItem(tr("%1 bins").arg(bins), bins);
    m_binChoice->setCurrentIndex(2);
    m_logarithmic = addSwitch(tr("Log"), tr("Show counts on a logarithmic scale"), [this] { presentAgain(); });
    addZoomButtons();
    connect(&chart(), &Chart::hovered, this, [this](QPointF point) { describeBin(point.x()); });
}

void HistogramView::draw()
{
    HistogramRequest request{sides(), columns()};
    if (!isFitted())
        request.range = chart().range(Qt::Horizontal);
    request.integers = std::ranges::none_of(lanesOf(buffer().input->type, request.columns), isFloating, &Lane::scalar);
    request.bins = m_binChoice->currentData().toUInt();
    reduce(buffer().input->count(), [this, request](const Effort& effort) {
        const Bins bins = chooseBins(request, effort);
        return [this, bins, integers = request.integers, fit = !request.range,
                bars = countBars(request, bins, effort)] { showBars(bins, integers, bars, fit); };
    });
}

void HistogramView::showBars(const Bins& bins, bool integers, const std::vector<Chart::Series>& bars, bool fit)
{
    m_bins = bins;
    m_integers = integers;
    double tallest = 1;
    for (const Chart::Series& series : bars)
        tallest = std::max(tallest, *std::max_element(series.y.begin(), series.y.end()));
    const bool logarithmic = m_logarithmic->isChecked();
    chart().setAxis(Qt::Vertical, tr("Count"), logarithmic);
    if (!logarithmic)
        chart().setWholeTicks(Qt::Vertical, true);
    chart().setWholeTicks(Qt::Horizontal, integers);
    chart().setRange(Qt::Vertical, logarithmic ? Chart::Range{0.5, tallest * 2} : Chart::Range{0, tallest * 1.08});
    if (fit && isFitted())
        chart().setRange(Qt::Horizontal, Chart::Range{bins.low, bins.high}.padded(0.02));
    chart().setSeries(bars);
}

void HistogramView::describeBin(double value)
{
    if (chart().series().empty() || !(value >= m_bins.low && value < m_bins.high)) {
        emit said({});
        return;
    }
    const auto bin =
        std::min(m_bins.count - 1, static_cast<std::size_t>((value - m_bins.low) / (m_bins.high - m_bins.low) *
                                                            static_cast<double>(m_bins.count)));
    const double inset = m_integers ? 0.5 : 0;
    const QString from = QString::number(m_bins.edge(bin) + inset, 'g', m_integers ? 16 : 5);
    const QString to = QString::number(m_bins.edge(bin + 1) - inset, 'g', m_integers ? 16 : 5);
    const auto count = static_cast<std::uint64_t>(chart().series().back().y[static_cast<qsizetype>(bin)]);
    emit said(tr("%1: %2").arg(from == to ? from : tr("%1 to %2").arg(from, to),
                               QString::fromStdString(formatCount(count, "value"))));
}

} // namespace clyde
