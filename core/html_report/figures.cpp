#include "html_report/figures.h"

#include "base/checked.h"
#include "base/units.h"
#include "data/formats/codecs.h"
#include "data/natural_look.h"
#include "data/plotting.h"
#include "html_report/html.h"

#include <QByteArray>

#include <cmath>

namespace clyde::html {
namespace {

constexpr std::uint64_t mostTableElements = 16;
constexpr std::uint64_t valuesAcross = 8;
constexpr std::size_t mostTableColumns = 16;
constexpr std::size_t mostPlottedColumns = 4;
constexpr std::size_t plotWidth = 640;
constexpr double plotHeight = 160;

std::string figure(std::string_view contents, std::string_view caption)
{
    return fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n", contents, escaped(caption));
}

std::string imageOf(const Pixels& pixels, const RasterWindow& window, std::string_view name)
{
    Picture picture{std::uint32_t(window.columns), std::uint32_t(window.rows), 3};
    QByteArray png;
    const Result<> encoded = picture.allocate().and_then([&] {
        std::byte* sample = picture.samples.data();
        for (const std::uint32_t pixel : pixels)
            for (const int shift : {16, 8, 0})
                *sample++ = std::byte(pixel >> shift);
        return encodePng(picture, [&png](std::string_view bytes) { png.append(QByteArrayView(bytes)); });
    });
    if (!encoded)
        return escaped(encoded.error().message);
    return fmt::format("<img alt=\"{}\"{} src=\"data:image/png;base64,{}\">", escaped(name),
                       std::max(window.columns, window.rows) < 300 ? " class=\"coarse\"" : "",
                       png.toBase64().constData());
}

std::string picturesOf(std::string_view name, const Array& array, const PixelLayout& layout,
                       const std::optional<Reference>& missed)
{
    const Raster raster = rasterOf(array);
    const std::uint64_t step = divideUp(std::max(raster.width, raster.height), longestPictureSide);
    const RasterWindow window{
        .step = step, .columns = divideUp(raster.width, step), .rows = divideUp(raster.height, step)};
    const bool hasColours = hasColourChannels(array.type, raster);
    Shading shading{.channels = hasColours ? colourChannelsOf(raster, layout) : std::vector{raster.channels[0]},
                    .map = naturalColourMap(raster)};
    const auto columns = raster.elementsPerPixel > 1
                             ? std::nullopt
                             : std::optional(hasColours ? colourColumnsOf(layout) : ColumnRange{0, 1});
    std::tie(shading.low, shading.high) = naturalRange(shading, tallyArray(array, columns));

    Pixels pixels = shadeWindow(array, raster, window, shading);
    markNotFinite(array, raster, window, shading, pixels, {});
    std::string caption = fmt::format("Dark is {:.4g}, bright is {:.4g}", shading.low, shading.high);
    if (!hasColours && raster.channels.size() > 1)
        caption += fmt::format("; component {}", raster.channels[0].name);
    if (raster.slices > 1)
        caption += fmt::format("; the first of {}", formatCount(raster.slices, "slice"));
    if (step > 1)
        caption += fmt::format("; one pixel in {} each way", step);
    std::string markup = figure(imageOf(pixels, window, name), caption);
    if (missed) {
        markMismatches(array, *missed, raster, window, pixels, {});
        markup += figure(imageOf(pixels, window, "mismatches"), "The same, with mismatches in red");
    }
    return markup;
}

std::string tableOf(const Array& array)
{
    std::vector<Column> columns = columnsOf(array.type);
    const bool isCut = array.count() > mostTableElements || columns.size() > mostTableColumns;
    columns.resize(std::min(columns.size(), mostTableColumns));
    const std::uint64_t count = std::min(array.count(), mostTableElements);
    std::string markup = "<table class=\"values\">\n";
    for (std::uint64_t first = 0; first < count; first += valuesAcross) {
        const auto addRow = [&](const std::string& heading, std::string_view tag, const auto& textAt) {
            std::vector<std::string> cells{heading};
            for (std::uint64_t index = first; index < std::min(first + valuesAcross, count); ++index)
                cells.push_back(textAt(index));
            markup += row(cells, tag);
        };
        addRow("Index", "th", [](std::uint64_t index) { return std::to_string(index); });
        for (const Column& column : columns)
            addRow(column.name.empty() ? "Value" : escaped(column.name), "td",
                   [&](std::uint64_t index) { return formatScalar(column.scalar, array.valueAt(index, column)); });
    }
    return figure(markup + "</table>", isCut ? "The first values" : "All values");
}

/// Out along the highs and back along the lows, in pieces that stop where no value is finite.
std::string pathOf(std::span<const EnvelopePoint> points, double lastIndex, double low, double high)
{
    const auto at = [=](double index, double value) {
        return fmt::format("{:.1f} {:.1f} ", index / lastIndex * plotWidth,
                           plotHeight * (1 - (value / 2 - low / 2) / (high / 2 - low / 2)));
    };
    const auto isGap = [](const EnvelopePoint& point) { return std::isnan(point.low); };
    std::string path;
    for (auto first = points.begin(); (first = std::find_if_not(first, points.end(), isGap)) != points.end();) {
        const auto end = std::find_if(first, points.end(), isGap);
        path += 'M';
        for (auto point = first; point != end; ++point)
            path += at(point->index, point->high);
        for (auto point = end; point-- != first;)
            path += at(point->index, point->low);
        path += 'Z';
        first = end;
    }
    return path;
}

std::string plotOf(std::string_view name, const Array& array)
{
    const std::vector<Column> columns = columnsOf(array.type);
    const std::size_t plotted = std::min(columns.size(), mostPlottedColumns);
    const auto [low, high] = naturalRange({.channels = {columns[0]}}, tallyArray(array, ColumnRange{0, plotted}));
    std::string markup = fmt::format(
        "<svg role=\"img\" aria-label=\"{0}\" viewBox=\"-70 -10 {1} {2}\"><rect width=\"{3}\" height=\"{4}\"/>"
        "<text x=\"-6\" y=\"8\">{5:.4g}</text><text x=\"-6\" y=\"{4}\">{6:.4g}</text>"
        "<text x=\"6\" y=\"{7}\">0</text><text x=\"{3}\" y=\"{7}\">{8}</text>",
        escaped(name), plotWidth + 80, plotHeight + 32, plotWidth, plotHeight, high, low, plotHeight + 16,
        formatCount(array.count() - 1));
    std::string caption = "Value against index";
    for (std::size_t column = 0; column < plotted; ++column) {
        markup += fmt::format("<path class=\"series{}\" d=\"{}\"/>", column,
                              pathOf(computeEnvelope(array, column, 0, array.count(), plotWidth / 2),
                                     static_cast<double>(array.count() - 1), low, high));
        if (columns.size() > 1)
            caption +=
                fmt::format("; {} in {}", columns[column].name, std::array{"blue", "orange", "green", "pink"}[column]);
    }
    return figure(markup + "</svg>", caption);
}

} // namespace

std::string figuresOf(std::string_view name, const Array& array, const PixelLayout& layout,
                      const std::optional<Reference>& missed)
{
    if (array.count() <= mostTableElements || array.type.isStruct())
        return tableOf(array);
    return looksLikePicture(array) ? picturesOf(name, array, layout, missed) : plotOf(name, array);
}

} // namespace clyde::html
