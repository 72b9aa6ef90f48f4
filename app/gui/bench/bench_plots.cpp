#include "gui/bench/bench_plots.h"

#include "bench/distribution.h"
#include "gui/views/chart.h"

#include <cmath>

namespace clyde {
namespace {

using Series = Chart::Series;

struct TimeUnit {
    double nanoseconds;
    QString title;
};

TimeUnit unitFor(double nanoseconds)
{
    constexpr std::array names{"ns", "µs", "ms", "s"};
    const int power = std::clamp(static_cast<int>(std::log10(std::max(nanoseconds, 1.0)) / 3), 0, 3);
    return {std::pow(1000.0, power), Chart::tr("Kernel time (%1)").arg(names.at(power))};
}

/// Each label has one colour in all plots.
int colourOf(const BenchReport& bench, const BenchEntry& entry)
{
    return static_cast<int>(std::ranges::find(bench.entries, entry.label, &BenchEntry::label) - bench.entries.begin());
}

Series& seriesFor(std::vector<Series>& all, const BenchReport& bench, const BenchEntry& entry, Series::Kind kind)
{
    const QString name = QString::fromStdString(entry.label);
    const auto found =
        std::ranges::find_if(all, [&](const Series& one) { return one.kind == kind && one.name == name; });
    return found != all.end() ? *found : all.emplace_back(Series{kind, name, colourOf(bench, entry)});
}

Chart::Range extentOf(const std::vector<Series>& all, QList<double> Series::*axis)
{
    Chart::Range extent{HUGE_VAL, -HUGE_VAL};
    for (const Series& series : all)
        for (const double value : series.*axis)
            extent = {std::min(extent.low, value), std::max(extent.high, value)};
    return extent.low <= extent.high ? extent : Chart::Range{1, 1};
}

/// Logarithmic where the values are positive and span a wide range.
void fitAxis(Chart& chart, Qt::Orientation axis, const QString& title, Chart::Range extent)
{
    const bool isLogarithmic = extent.low > 0 && extent.high >= (axis == Qt::Horizontal ? 4 : 8) * extent.low;
    chart.setAxis(axis, title, isLogarithmic);
    if (axis == Qt::Vertical && !isLogarithmic)
        return chart.setRange(axis, {0, extent.high * 1.15});
    chart.setRange(axis, isLogarithmic ? Chart::Range{extent.low / 1.4, extent.high * 1.4} : extent.padded(0.06));
}

Series barsOf(const BenchReport& bench, const BenchEntry& entry, double unit)
{
    const Distribution distribution =
        distributionOf(entry.samples.totalNs, std::clamp<std::size_t>(entry.time.count / 3, 6, 40));
    Series bars{Series::Kind::Bars, QString::fromStdString(entry.label), colourOf(bench, entry)};
    if (distribution.beyond > 0)
        bars.name += Chart::tr(" (%1 slower not shown)").arg(distribution.beyond);
    bars.barWidth = distribution.binWidth / unit;
    for (std::size_t bin = 0; bin < distribution.counts.size(); ++bin) {
        bars.x << (distribution.low + (double(bin) + 0.5) * distribution.binWidth) / unit;
        bars.y << double(distribution.counts[bin]);
    }
    return bars;
}

} // namespace

void plotDistribution(Chart& chart, const BenchReport& bench, const BenchEntry& entry)
{
    const TimeUnit unit = unitFor(entry.time.median);
    std::vector series{barsOf(bench, entry, unit.nanoseconds)};
    if (const BenchEntry* other = entry.baseline ? &bench.entries[*entry.baseline] : nullptr;
        other != nullptr && other->isTimed() && std::fabs(std::log2(other->time.median / entry.time.median)) < 1) {
        series.push_back(barsOf(bench, *other, unit.nanoseconds));
        series.back().faint = true;
    }
    const double margin = std::ranges::max(series, {}, &Series::barWidth).barWidth;
    const double top = extentOf(series, &Series::y).high;
    series.push_back({.name = Chart::tr("median and its interval"),
                      .colour = colourOf(bench, entry),
                      .x = {entry.time.low / unit.nanoseconds, entry.time.median / unit.nanoseconds,
                            entry.time.high / unit.nanoseconds},
                      .y = QList<double>(3, top * 1.08)});
    const Chart::Range times = extentOf(series, &Series::x);
    chart.setAxis(Qt::Horizontal, unit.title, false);
    chart.setAxis(Qt::Vertical, Chart::tr("Samples"), false);
    chart.setWholeTicks(Qt::Vertical, true);
    // The room on the right is for the legend.
    chart.setRange(Qt::Horizontal, {times.low - margin, times.high + margin + (times.high - times.low) / 3});
    chart.setRange(Qt::Vertical, {0, top * 1.18});
    chart.setLegendCorner(Qt::AlignTop | Qt::AlignRight);
    chart.setSeries(std::move(series));
}

void plotScaling(Chart& chart, const BenchReport& bench)
{
    std::vector<const BenchEntry*> timed;
    double longest = 0;
    for (const BenchEntry& entry : bench.entries) {
        if (entry.isTimed() && entry.status == Status::Ok) {
            timed.push_back(&entry);
            longest = std::max(longest, entry.time.median);
        }
    }
    std::ranges::stable_sort(timed, {}, [](const BenchEntry* entry) { return entry->sweepValue->toDouble(); });
    const TimeUnit unit = unitFor(longest);
    std::vector<Series> series;
    for (const BenchEntry* entry : timed) {
        Series& line = seriesFor(series, bench, *entry, Series::Kind::Line);
        line.x << entry->sweepValue->toDouble();
        line.y << entry->time.median / unit.nanoseconds;
    }
    fitAxis(chart, Qt::Horizontal, QString::fromStdString(bench.sweepName), extentOf(series, &Series::x));
    fitAxis(chart, Qt::Vertical, unit.title, extentOf(series, &Series::y));
    chart.setLegendCorner(Qt::AlignTop | Qt::AlignLeft);
    chart.setSeries(std::move(series));
}

void plotRoofline(Chart& chart, const BenchReport& bench, const BenchEntry& entry)
{
    const Ceilings& ceilings = bench.ceilings.at(entry.device.id);
    std::vector<Series> series;
    for (const BenchEntry& one : bench.entries) {
        if (one.device.id == entry.device.id && one.status == Status::Ok && one.gflops() > 0 && one.bytes > 0) {
            Series& points = seriesFor(series, bench, one, Series::Kind::Points);
            points.x << *one.flops / one.bytes;
            points.y << *one.gflops();
        }
    }
    const Chart::Range intensities = extentOf(series, &Series::x);
    const double left = std::min(intensities.low, ceilings.gflops / ceilings.gbps / 16) / 2;
    const double right = std::max(intensities.high * 2, ceilings.peakGflops() / ceilings.gbps * 16);
    const auto addRoof = [&](const QString& name, double from, double gflops, bool faint) {
        series.push_back({.kind = Series::Kind::Limit,
                          .name = name,
                          .faint = faint,
                          .x = {from, gflops / ceilings.gbps, right},
                          .y = {from * ceilings.gbps, gflops, gflops}});
    };
    addRoof(Chart::tr("roof"), left, ceilings.peakGflops(), false);
    if (ceilings.hasTwoLevels())
        addRoof(Chart::tr("one chain"), ceilings.gflops / ceilings.gbps, ceilings.gflops, true);
    fitAxis(chart, Qt::Vertical, "GFLOP/s", extentOf(series, &Series::y));
    chart.setAxis(Qt::Horizontal, Chart::tr("Operations for each byte (FLOP/byte)"), true);
    chart.setRange(Qt::Horizontal, {left, right});
    chart.setLegendCorner(Qt::AlignTop | Qt::AlignLeft);
    chart.setSeries(std::move(series));
}

} // namespace clyde
