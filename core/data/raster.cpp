#include "data/raster.h"

#include "base/checked.h"
#include "data/native.h"
#include "system/parallel.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace clyde {
namespace {

constexpr std::uint64_t pixelsPerRead = 4096;

void loadChannel(const Column& channel, const std::byte* pixels, std::size_t stride, std::span<double> values)
{
    const std::byte* from = pixels + channel.offset;
    withNativeType(channel.scalar, [&]<typename T>(T) {
        for (std::size_t i = 0; i < values.size(); ++i, from += stride)
            values[i] = channel.scalar == Scalar::Half ? halfToFloat(loadAs<std::uint16_t>(from))
                                                       : static_cast<double>(loadAs<T>(from));
    });
}

/// Colours runs of pixels, on one thread.
class Shader {
public:
    Shader(const Array& array, const Raster& raster, const Shading& shading)
        : m_array(array), m_raster(raster), m_shading(shading), m_colours(coloursOf(shading.map))
    {
    }

    /// Every `step`th pixel from the one at `element` on. Pixels beyond the array's end stay as they are.
    void shade(std::uint64_t element, std::uint64_t step, std::span<std::uint32_t> pixels)
    {
        const std::uint64_t spacing = step * m_raster.elementsPerPixel;
        const std::uint64_t end = m_array.count();
        const std::uint64_t count =
            element < end ? std::min<std::uint64_t>(pixels.size(), divideUp(end - element, spacing)) : 0;
        const std::uint64_t perRead = divideUp(pixelsPerRead, step);
        for (std::uint64_t at = 0; at < count; at += perRead) {
            const std::uint64_t size = std::min(perRead, count - at);
            const auto bytes =
                m_array.read(element + at * spacing, (size - 1) * spacing + m_raster.elementsPerPixel, m_scratch);
            m_values.resize(m_shading.channels.size() * size);
            for (std::size_t c = 0; c < m_shading.channels.size(); ++c)
                loadChannel(m_shading.channels[c], bytes.data(), spacing * m_array.type.size,
                            std::span(m_values).subspan(c * size, size));
            for (std::size_t i = 0; i < size; ++i)
                pixels[at + i] = colourOf(i, size);
        }
    }

private:
    std::uint32_t colourOf(std::size_t pixel, std::size_t size) const
    {
        std::uint32_t levels = 0;
        for (std::size_t i = pixel; i < m_values.size(); i += size) {
            if (!std::isfinite(m_values[i]))
                return std::isnan(m_values[i]) ? nanColour : infinityColour;
            const double level = (m_values[i] / 2 - m_shading.low / 2) * m_scale + 0.5;
            levels = levels << 8 | (level > 0 ? static_cast<std::uint32_t>(std::min(level, 255.0)) : 0);
        }
        return m_shading.channels.size() == 1 ? m_colours[levels] : 0xff000000 | levels;
    }

    const Array& m_array;
    const Raster& m_raster;
    const Shading& m_shading;
    std::array<std::uint32_t, 256> m_colours;
    double m_scale = 255 / (m_shading.high / 2 - m_shading.low / 2);
    std::vector<std::byte> m_scratch;
    std::vector<double> m_values;
};

/// Calls `work` for each row of the raster under the window: its elements, and the pixels that show them.
void forEachRowUnder(const Array& array, const Raster& raster, const RasterWindow& window, Pixels& pixels,
                     const std::stop_token& stop,
                     const std::function<void(std::uint64_t first, std::uint64_t count, std::uint32_t* row)>& work)
{
    const std::uint64_t width = std::min(window.columns * window.step, raster.width - window.left);
    const std::uint64_t height = std::min(window.rows * window.step, raster.height - window.top);
    forEachChunk(height, window.step * 32, [&](std::uint64_t firstRow, std::uint64_t rows) {
        for (std::uint64_t y = firstRow; y < firstRow + rows && !stop.stop_requested(); ++y)
            if (const std::uint64_t first = raster.elementAt(window.slice, window.top + y, window.left);
                first < array.count())
                work(first, std::min(width * raster.elementsPerPixel, array.count() - first),
                     &pixels[y / window.step * window.columns]);
    });
}

} // namespace

Raster rasterOf(const Array& array, std::uint64_t flatWidth)
{
    Raster raster{.channels = columnsOf(array.type)};
    Shape shape = array.shape;
    if (shape.size() == 3 && raster.channels.size() == 1 && (shape[2] == 3 || shape[2] == 4) &&
        std::min(shape[0], shape[1]) > 4) {
        raster.elementsPerPixel = shape[2];
        raster.channels.resize(shape[2], raster.channels[0]);
        for (std::size_t i = 0; i < shape[2]; ++i)
            raster.channels[i] = {fmt::format("[{}]", i), i * array.type.size, raster.channels[i].scalar};
        shape.pop_back();
    }
    if (shape.size() == 1) {
        const auto side = static_cast<std::uint64_t>(std::ceil(std::sqrt(static_cast<double>(shape[0]))));
        raster.width = flatWidth > 0 ? std::min(flatWidth, shape[0]) : side;
        raster.height = divideUp(shape[0], raster.width);
        return raster;
    }
    raster.width = shape.back();
    raster.height = shape[shape.size() - 2];
    raster.slices = array.count() / raster.elementAt(1, 0, 0);
    return raster;
}

Pixels shadeWindow(const Array& array, const Raster& raster, const RasterWindow& window, const Shading& shading)
{
    Pixels pixels(window.columns * window.rows);
    forEachChunk(window.rows, 128, [&](std::uint64_t first, std::uint64_t rows) {
        Shader shader(array, raster, shading);
        for (std::uint64_t row = first; row < first + rows; ++row)
            shader.shade(raster.elementAt(window.slice, window.top + row * window.step, window.left), window.step,
                         std::span(pixels).subspan(row * window.columns, window.columns));
    });
    return pixels;
}

void markNotFinite(const Array& array, const Raster& raster, const RasterWindow& window, const Shading& shading,
                   Pixels& pixels, const std::stop_token& stop)
{
    const std::uint64_t perPixel = raster.elementsPerPixel;
    forEachRowUnder(
        array, raster, window, pixels, stop, [&](std::uint64_t first, std::uint64_t count, std::uint32_t* row) {
            std::vector<std::byte> scratch;
            std::vector<double> values;
            for (std::uint64_t at = 0; at < count / perPixel; at += values.size()) {
                values.resize(std::min(pixelsPerRead, count / perPixel - at));
                const auto bytes = array.read(first + at * perPixel, values.size() * perPixel, scratch);
                for (const Column& channel : shading.channels) {
                    loadChannel(channel, bytes.data(), perPixel * array.type.size, values);
                    for (std::size_t i = 0; i < values.size(); ++i)
                        if (!std::isfinite(values[i]))
                            row[(at + i) / window.step] = std::isnan(values[i]) ? nanColour : infinityColour;
                }
            }
        });
}

void markMismatches(const Array& array, const Reference& reference, const Raster& raster, const RasterWindow& window,
                    Pixels& pixels, const std::stop_token& stop)
{
    forEachRowUnder(array, raster, window, pixels, stop,
                    [&](std::uint64_t first, std::uint64_t count, std::uint32_t* row) {
                        forEachMismatch(array, reference, first, count, [&](std::uint64_t index) {
                            row[(index - first) / (raster.elementsPerPixel * window.step)] = mismatchColour;
                        });
                    });
}

} // namespace clyde
