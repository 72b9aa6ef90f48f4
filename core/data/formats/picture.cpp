#include "data/formats/codecs.h"
#include "data/formats/fitting.h"
#include "data/formats/formats.h"
#include "data/native.h"
#include "data/scan.h"
#include "data/tally.h"
#include "system/parallel.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace clyde {
namespace {

constexpr std::uint64_t pixelsPerTask = 1 << 16;

/// Every possible sample as the declared scalar, up to the first that does not fit.
std::vector<std::uint64_t> sampleTable(Scalar scalar, std::uint32_t white)
{
    std::vector<std::uint64_t> table;
    for (std::uint32_t sample = 0; sample <= white; ++sample) {
        std::uint64_t bits = 0;
        const Number value = isFloating(scalar) ? Number(double(sample) / white) : Number(sample);
        if (!storeScalar(scalar, value, reinterpret_cast<std::byte*>(&bits)))
            break;
        table.push_back(bits);
    }
    return table;
}

/// Pixels from `first` on, with `channels` channels. Grey is the luma of ITU-R BT.601.
template <typename Sample>
void changeChannels(const Picture& picture, std::uint64_t first, std::size_t channels, std::span<std::uint16_t> to)
{
    const std::size_t stored = picture.channels;
    const std::size_t step = stored < 3 ? 0 : 1;
    const std::byte* from = picture.samples.data() + first * stored * sizeof(Sample);
    for (std::size_t i = 0; i < to.size(); i += channels, from += stored * sizeof(Sample)) {
        const Sample red = loadAs<Sample>(from);
        const Sample green = loadAs<Sample>(from, step);
        const Sample blue = loadAs<Sample>(from, 2 * step);
        if (channels < 3) {
            to[i] = static_cast<std::uint16_t>((red * 299 + green * 587 + blue * 114 + 500) / 1000);
        } else {
            to[i] = red;
            to[i + 1] = green;
            to[i + 2] = blue;
        }
        if (channels % 2 == 0)
            to[i + channels - 1] = stored % 2 == 0 ? loadAs<Sample>(from, stored - 1) : Sample(-1);
    }
}

Result<> convertPixels(const Picture& picture, std::size_t channels, const Array& array)
{
    const Scalar scalar = array.type.scalar;
    const auto table = sampleTable(scalar, picture.sampleSize == 1 ? 255 : 65535);
    const std::uint64_t pixels = std::uint64_t(picture.width) * picture.height;
    const std::uint64_t stride = array.byteSize() / pixels;
    return tryEachChunk(pixels, pixelsPerTask, [&](std::uint64_t first, std::uint64_t count) -> Result<> {
        std::vector<std::uint16_t> samples(count * channels);
        (picture.sampleSize == 1 ? changeChannels<std::uint8_t> : changeChannels<std::uint16_t>)(picture, first,
                                                                                                 channels, samples);
        if (const std::uint16_t largest = std::ranges::max(samples); largest >= table.size())
            return fail("it is a picture of {} bits, whose value {} does not fit in {}", 8 * picture.sampleSize,
                        largest, nameOf(scalar));
        const auto store = [&](auto size) {
            std::byte* to = array.stored.data() + first * stride;
            for (std::size_t i = 0; i < samples.size(); to += stride)
                for (std::size_t channel = 0; channel < channels; ++channel)
                    std::memcpy(to + channel * size, &table[samples[i++]], size);
        };
        if (scalar == Scalar::Half)
            store(std::integral_constant<std::size_t, 2>());
        else
            withNativeType(scalar, [&]<typename T>(T) { store(std::integral_constant<std::size_t, sizeof(T)>()); });
        return {};
    });
}

/// Integers keep their values, in 8 bits where they all fit.
Result<std::size_t> sampleSizeFor(const Array& array)
{
    if (isFloating(array.type.scalar))
        return 1;
    const Tally tally = tallyArray(array, {});
    if (tally.min < 0 || tally.max > 65535)
        return fail("its values run from {:.0f} to {:.0f}, but a PNG holds 0 to 65535; save it as .npy", tally.min,
                    tally.max);
    return array.type.scalar == Scalar::UShort || tally.max > 255 ? 2 : 1;
}

void storeSamples(const Array& array, std::uint64_t first, std::uint64_t count, const Picture& picture)
{
    const ElementType& type = array.type;
    std::vector<std::byte> scratch;
    const std::byte* element = array.read(first, count, scratch).data();
    std::size_t at = first * type.width;
    for (std::uint64_t i = 0; i < count; ++i, element += type.size) {
        for (int channel = 0; channel < type.width; ++channel, ++at) {
            double value = loadScalar(type.scalar, element + channel * sizeOf(type.scalar)).toDouble();
            if (isFloating(type.scalar))
                value = value > 0 ? std::round(std::min(value, 1.0) * 255) : 0;
            if (picture.sampleSize == 1)
                storeAs(static_cast<std::uint8_t>(value), picture.samples.data(), at);
            else
                storeAs(static_cast<std::uint16_t>(value), picture.samples.data(), at);
        }
    }
}

} // namespace

Result<Array> readPicture(std::string_view file, const DataRequest& request)
{
    if (request.type.isStruct() || request.type.width > 4)
        return fail("a picture needs a scalar type, or a vector of up to 4 components, not {}", request.type.name);
    return arrayOfPicture(CLYDE_TRY(decodePicture(file)), request);
}

Result<Array> arrayOfPicture(const Picture& picture, const DataRequest& request)
{
    const ElementType& type = request.type;
    Shape found{picture.height, picture.width};
    std::size_t channels = type.width;
    const Shape declared = request.shape.value_or(Shape());
    if (channels == 1 && declared.size() == 3 && declared[0] == found[0] && declared[1] == found[1] && declared[2] <= 4)
        found.push_back(channels = declared[2]);
    const Shape shape = CLYDE_TRY(fitElements(found, request));

    const Scalar stored = picture.sampleSize == 1 ? Scalar::UChar : Scalar::UShort;
    if (type.scalar == stored && channels == picture.channels && type.width != 3)
        return Array{type, shape, picture.samples};
    const Array array = CLYDE_TRY(allocateArray(type, shape));
    CLYDE_TRY(convertPixels(picture, channels, array));
    return array;
}

Result<> writePng(const Array& array, const ByteSink& sink)
{
    const Shape& shape = array.shape;
    const bool channelAxis = shape.size() == 3 && array.type.width == 1 && shape[2] <= 4;
    if (array.type.isStruct() || array.type.width > 4 || (shape.size() != 2 && !channelAxis))
        return fail("a PNG needs the shape [height, width] and 1 to 4 channels, but this is {}{}", array.type.name,
                    describeShape(shape));
    if (std::max(shape[0], shape[1]) > 1'000'000)
        return fail("a PNG has at most 1,000,000 pixels a side, but the shape is {}", describeShape(shape));
    Picture picture{static_cast<std::uint32_t>(shape[1]), static_cast<std::uint32_t>(shape[0]),
                    channelAxis ? shape[2] : array.type.width};
    picture.sampleSize = CLYDE_TRY(sampleSizeFor(array));
    CLYDE_TRY(picture.allocate());
    forEachChunk(array.count(), pixelsPerTask,
                 [&](std::uint64_t first, std::uint64_t count) { storeSamples(array, first, count, picture); });
    return encodePng(picture, sink);
}

} // namespace clyde
