// Moves colours between pictures and images, by way of an array that has them in the order of a picture.

#include "data/formats/fitting.h"
#include "data/formats/formats.h"
#include "data/native.h"
#include "system/parallel.h"

#include <algorithm>

namespace clyde {
namespace {

constexpr std::uint64_t imagePixelsPerTask = 1 << 16;
constexpr std::string_view pictureChannels = "rgba";

/// Where one channel lies in an element of the image.
struct ChannelPlace {
    std::size_t inPicture = 0; ///< its index in red, green, blue and alpha
    std::size_t component = 0;
    std::uint32_t white = 0;
    int shift = 0; ///< of a packed channel
};

std::vector<ChannelPlace> placesOf(const PixelLayout& layout)
{
    std::vector<ChannelPlace> places;
    int shift = layout.packedBits[0] + layout.packedBits[1] + layout.packedBits[2];
    for (std::size_t i = 0; i < layout.channels.size(); ++i) {
        const std::size_t inPicture = layout.channels[i] == 'y' ? 0 : pictureChannels.find(layout.channels[i]);
        if (layout.isPacked())
            places.push_back({inPicture, 0, (1U << layout.packedBits[i]) - 1, shift -= layout.packedBits[i]});
        else
            places.push_back({inPicture, i, layout.white});
    }
    return places;
}

std::uint32_t rescaled(std::uint64_t level, std::uint32_t from, std::uint32_t to)
{
    return static_cast<std::uint32_t>((level * to + from / 2) / from);
}

/// A picture without colours fills the image's channels with its own, as it would a buffer's.
PixelLayout layoutFor(const Picture& picture, PixelLayout layout)
{
    if (layout.channels == "a" && picture.channels == 1)
        layout.channels = "y";
    if (layout.channels == "rg" && picture.channels == 2)
        layout.channels = "ya";
    return layout;
}

} // namespace

Result<Array> readPictureAsImage(std::string_view file, const DataRequest& request)
{
    const Picture picture = CLYDE_TRY(decodePicture(file));
    const PixelLayout layout = layoutFor(picture, *request.pixels);
    const std::uint32_t white = picture.sampleSize == 1 ? 255 : 65535;
    const bool isGrey = layout.channels.starts_with('y');
    const bool keepsLevels = !layout.isPacked() && (layout.white == 0 || layout.white == white);
    if (keepsLevels && (isGrey || layout.channels == pictureChannels))
        return arrayOfPicture(picture, request);

    const ElementType between = vectorType(keepsLevels ? request.type.scalar : Scalar::UShort, isGrey ? 2 : 4);
    const Array colours = CLYDE_TRY(arrayOfPicture(picture, {between}));
    const Shape shape = CLYDE_TRY(fitElements(colours.shape, request));
    const Array image = CLYDE_TRY(allocateArray(request.type, shape));
    const std::vector<ChannelPlace> places = placesOf(layout);
    const std::size_t size = sizeOf(image.type.scalar);
    forEachChunk(image.count(), imagePixelsPerTask, [&](std::uint64_t first, std::uint64_t count) {
        for (std::uint64_t pixel = first; pixel < first + count; ++pixel) {
            const std::byte* from = colours.stored.data() + pixel * between.size;
            std::uint32_t bits = 0;
            for (const ChannelPlace& place : places) {
                const std::size_t channel = isGrey ? place.component : place.inPicture;
                const std::uint32_t level =
                    keepsLevels ? 0 : rescaled(loadAs<std::uint16_t>(from, channel), white, place.white);
                bits = layout.isPacked() ? bits | level << place.shift : level;
                std::memcpy(image.stored.data() + pixel * image.type.size + place.component * size,
                            keepsLevels ? static_cast<const void*>(from + channel * size) : &bits, size);
            }
        }
    });
    return image;
}

Result<> writeImageAsPng(const Array& array, const PixelLayout& layout, const ByteSink& sink)
{
    const Scalar scalar = array.type.scalar;
    const bool hasColours = layout.channels.size() > 1 && !layout.channels.starts_with('y');
    const bool scales = layout.isPacked() || (layout.white != 0 && integerLimits(scalar).first < 0);
    const ElementType type = vectorType(!scales                  ? scalar
                                        : scalar == Scalar::Char ? Scalar::UChar
                                                                 : Scalar::UShort,
                                        hasColours ? std::max(array.type.width, 3) : array.type.width);
    const Array colours = CLYDE_TRY(allocateArray(type, array.shape));
    const std::vector<ChannelPlace> places = placesOf(layout);
    const std::size_t size = sizeOf(type.scalar);
    forEachChunk(array.count(), imagePixelsPerTask, [&](std::uint64_t first, std::uint64_t count) {
        std::vector<std::byte> scratch;
        const std::byte* element = array.read(first, count, scratch).data();
        for (std::uint64_t pixel = first; pixel < first + count; ++pixel, element += array.type.size) {
            for (const ChannelPlace& place : places) {
                const std::byte* from = element + place.component * sizeOf(scalar);
                std::uint32_t level = 0;
                if (scales) {
                    const auto stored = std::uint64_t(std::max<Int128>(*loadScalar(scalar, from).toWhole(), 0));
                    level = rescaled(stored >> place.shift & place.white, place.white, size == 1 ? 255 : 65535);
                }
                const std::size_t channel = hasColours ? place.inPicture : place.component;
                std::memcpy(colours.stored.data() + pixel * type.size + channel * size,
                            scales ? static_cast<const void*>(&level) : from, size);
            }
        }
    });
    return writePng(colours, sink);
}

} // namespace clyde
