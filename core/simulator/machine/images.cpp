#include "base/units.h"
#include "plan/image_formats.h"
#include "simulator/machine/memory.h"
#include "simulator/machine/pixels.h"
#include "simulator/machine/requests.h"
#include "simulator/machine/sampler.h"

#include <cmath>

// Addressing and filtering follow "Image Addressing and Filtering" in the OpenCL specification.

namespace clyde::sim {
namespace {

using Pixel = std::array<std::int64_t, 3>;
using Addressing = Sampler::Addressing;

/// The one or two pixels along an axis that a coordinate lies between.
struct Taps {
    std::array<std::int64_t, 2> index{};
    float weightOfSecond = 0;
};

std::int64_t floorOf(float value)
{
    return std::isnan(value) ? 0 : std::int64_t(std::clamp(std::floor(value), -4e9F, 4e9F));
}

Taps tapsAlong(float coordinate, std::int64_t size, const Sampler& sampler)
{
    if (sampler.addressing == Addressing::Repeat)
        coordinate -= std::floor(coordinate);
    else if (sampler.addressing == Addressing::MirroredRepeat)
        coordinate = std::fabs(coordinate - 2 * std::nearbyint(coordinate / 2));
    const float position =
        (sampler.isNormalised ? coordinate * float(size) : coordinate) - (sampler.isLinear ? 0.5F : 0);
    Taps taps{{floorOf(position), floorOf(position) + 1}, sampler.isLinear ? position - std::floor(position) : 0};
    for (std::int64_t& index : taps.index)
        if (sampler.addressing == Addressing::Repeat)
            index = (index % size + size) % size;
        else if (sampler.addressing == Addressing::ClampToEdge || sampler.addressing == Addressing::MirroredRepeat)
            index = std::clamp<std::int64_t>(index, 0, size - 1);
    return taps;
}

/// One call of an image function.
class ImageCall {
public:
    ImageCall(WorkItem& item, std::uint32_t site, Address handle)
        : m_item(item), m_worker(*item.worker), m_site(m_worker.site(site)), m_allocation(allocationOf(handle))
    {
        static constexpr std::uint64_t anySize = 4;
        static const Image none{{}, {0, 0, 0}, anySize};
        const Image* image =
            m_allocation < m_worker.memories().size() ? m_worker.memories()[m_allocation].image : nullptr;
        m_image = image != nullptr ? image : &none;
        m_isImage = image != nullptr;
    }

    const Image& image() const { return *m_image; }

    Reply read(Payload& payload, std::uint64_t samplerBits)
    {
        require(payload, 0, axisCount(), ValueUse::Index);
        const bool hasSampler = samplerBits != request::noSampler;
        const Sampler sampler = Sampler::of(hasSampler ? samplerBits : 0);
        if (!m_isImage || !checkComponentType("read"))
            return replyWith(payload, std::array<std::uint32_t, 4>{});
        checkSampler(sampler);

        std::array<Taps, 3> taps{};
        for (std::size_t axis = 0; axis < axisCount(); ++axis) {
            const auto size = std::int64_t(m_image->size[axis]);
            const auto whole = valueIn<std::int32_t>(payload, axis);
            const float coordinate = m_site.hasFloatCoordinates ? valueIn<float>(payload, axis) : float(whole);
            if (hasSampler && isArray() && axis + 1 == axisCount())
                taps[axis].index[0] = std::clamp<std::int64_t>(floorOf(std::nearbyint(coordinate)), 0, size - 1);
            else if (!m_site.hasFloatCoordinates && sampler.addressing == Addressing::None)
                taps[axis].index[0] = whole;
            else
                taps[axis] = tapsAlong(coordinate, size, sampler);
        }
        const Colour colour = filter(taps, sampler, hasSampler);
        std::array<std::uint32_t, 4> result{};
        for (std::size_t component = 0; component < result.size(); ++component)
            result[component] = m_site.scalar == Scalar::Float ? std::bit_cast<std::uint32_t>(float(colour[component]))
                                                               : std::uint32_t(std::int64_t(colour[component]));
        return replyWith(payload, result, m_origin);
    }

    void write(const Payload& payload)
    {
        require(payload, 4, axisCount(), ValueUse::Index);
        Pixel pixel{};
        for (std::size_t axis = 0; axis < axisCount(); ++axis)
            pixel[axis] = valueIn<std::int32_t>(payload, 4 + axis);
        if (!m_isImage || !checkComponentType("write"))
            return;
        if (!isInside(pixel))
            return reportOutside(pixel, "writes", false);
        Colour colour{};
        for (std::size_t component = 0; component < colour.size(); ++component) {
            if (storesComponent(m_image->format, component))
                require(payload, component, 1, ValueUse::Output);
            colour[component] = loadScalar(m_site.scalar, payload.bytes.data() + 4 * component).toDouble();
        }
        std::array<std::byte, 16> bytes{};
        encodePixel(m_image->format, colour, bytes.data());
        writeDefined(m_worker, eventAt(pixel), bytes.data());
    }

    /// Nothing if they lie outside the row.
    std::optional<MemoryEvent> bytesAt(std::int64_t x, std::int64_t y, std::uint64_t size) const
    {
        const std::uint64_t rowSize = m_image->size[0] * m_image->pixelSize;
        if (x < 0 || x + size > rowSize || std::uint64_t(y) >= m_image->size[1])
            return std::nullopt;
        return m_worker.locate(&m_item, m_site, addressOf(m_allocation) + y * rowSize + x, size);
    }

    bool isArray() const
    {
        return m_image->format.kind == ImageFormat::Kind::Image1dArray ||
               m_image->format.kind == ImageFormat::Kind::Image2dArray;
    }

    std::size_t axisCount() const
    {
        using Kind = ImageFormat::Kind;
        const Kind kind = m_image->format.kind;
        return kind == Kind::Image1d || kind == Kind::Image1dBuffer  ? 1
               : kind == Kind::Image2d || kind == Kind::Image1dArray ? 2
                                                                     : 3;
    }

private:
    enum class Misuse { Coordinates, Repeat, Filter, ComponentType };

    void require(const Payload& payload, std::size_t first, std::size_t count, ValueUse use) const
    {
        m_worker.undefinedValues.require(std::span(payload.origins).subspan(first, count), m_item.index, m_site, use);
    }

    bool isInside(const Pixel& pixel) const
    {
        return std::ranges::equal(pixel, m_image->size,
                                  [](std::int64_t index, std::uint64_t size) { return std::uint64_t(index) < size; });
    }

    MemoryEvent eventAt(const Pixel& pixel) const
    {
        const std::uint64_t position =
            positionIn(m_image->size, {std::uint64_t(pixel[0]), std::uint64_t(pixel[1]), std::uint64_t(pixel[2])});
        return m_worker.locate(&m_item, m_site, addressOf(m_allocation) + position * m_image->pixelSize,
                               m_image->pixelSize);
    }

    Colour filter(const std::array<Taps, 3>& taps, const Sampler& sampler, bool hasSampler)
    {
        std::array<std::pair<Pixel, double>, 8> weights;
        auto* end = weights.begin();
        for (unsigned corner = 0; corner < (sampler.isLinear ? 8U : 1U); ++corner) {
            Pixel pixel{};
            double weight = 1;
            for (std::size_t axis = 0; axis < pixel.size(); ++axis) {
                const unsigned side = corner >> axis & 1;
                pixel[axis] = taps[axis].index[side];
                weight *= side != 0 ? taps[axis].weightOfSecond : 1 - taps[axis].weightOfSecond;
            }
            // A pixel at the edge is read once, however many taps land on it.
            auto* same = std::find_if(weights.begin(), end, [&pixel](const auto& tap) { return tap.first == pixel; });
            if (same != end)
                same->second += weight;
            else if (weight != 0)
                *end++ = {pixel, weight};
        }
        Colour sum{-0.0, -0.0, -0.0, -0.0};
        for (const auto& [pixel, weight] : std::span(weights.begin(), end)) {
            const Colour colour = colourAt(pixel, sampler, hasSampler);
            for (std::size_t component = 0; component < sum.size(); ++component)
                sum[component] += weight * colour[component];
        }
        return sum;
    }

    Colour colourAt(const Pixel& pixel, const Sampler& sampler, bool hasSampler)
    {
        if (!isInside(pixel)) {
            if (sampler.addressing == Addressing::None)
                reportOutside(pixel, "reads", hasSampler);
            return borderOf(m_image->format);
        }
        std::array<std::byte, 16> bytes{};
        m_origin = std::max(m_origin, readWhole(m_worker, eventAt(pixel), bytes.data()));
        return decodePixel(m_image->format, bytes.data());
    }

    void report(Fault::Kind kind, std::uint64_t variant, Describe describe) const
    {
        m_worker.observer().report({.kind = kind,
                                    .variant = variant,
                                    .site = &m_site,
                                    .actor = m_worker.actorOf(m_item),
                                    .allocation = m_allocation},
                                   describe);
    }

    void reportOutside(const Pixel& pixel, const char* verb, bool hasSampler) const
    {
        report(Fault::Kind::Bounds, 0, [&](const NamedObject& object) -> Words {
            return {fmt::format("{} {} pixel ({}) of {}, but {} has {} pixels", m_worker.nameOf(m_item.index), verb,
                                fmt::join(std::span(pixel).first(axisCount()), ", "), object.name, object.name,
                                formatSizes(std::span(m_image->size).first(axisCount()))),
                    hasSampler ? "CLK_ADDRESS_NONE promises that coordinates lie inside the image. Use "
                                 "CLK_ADDRESS_CLAMP_TO_EDGE, or compare them with get_image_dim()."
                               : "Only a read with a sampler may lie outside an image. Compare the coordinates with "
                                 "get_image_dim()."};
        });
    }

    void reportMisuse(Misuse misuse, const char* how, const char* help) const
    {
        report(Fault::Kind::Image, std::uint64_t(misuse), [&](const NamedObject& object) -> Words {
            return {fmt::format("{} reads {} {}", m_worker.nameOf(m_item.index), object.name, how), help};
        });
    }

    void checkSampler(const Sampler& sampler) const
    {
        if (!m_site.hasFloatCoordinates && (sampler.isNormalised || sampler.isLinear || sampler.repeats()))
            reportMisuse(Misuse::Coordinates,
                         sampler.isNormalised ? "at integer coordinates, which need an unnormalised sampler"
                         : sampler.isLinear   ? "at integer coordinates, which need a sampler with CLK_FILTER_NEAREST"
                                              : "at integer coordinates, which a sampler cannot repeat",
                         "With integer coordinates the sampler must have CLK_NORMALIZED_COORDS_FALSE and "
                         "CLK_FILTER_NEAREST, and must not repeat. Change the sampler, or pass float coordinates.");
        else if (sampler.repeats() && !sampler.isNormalised)
            reportMisuse(Misuse::Repeat, "with a sampler that repeats, which needs normalised coordinates",
                         "Use CLK_NORMALIZED_COORDS_TRUE and coordinates from 0 to 1, or a sampler that clamps.");
        else if (sampler.isLinear && m_site.scalar != Scalar::Float)
            reportMisuse(Misuse::Filter, "with CLK_FILTER_LINEAR, which cannot filter integers",
                         "read_imagei and read_imageui need CLK_FILTER_NEAREST. To interpolate, give the image a "
                         "float or unorm channel type and use read_imagef.");
    }

    bool checkComponentType(const char* verb) const
    {
        const Scalar needed = componentTypeOf(m_image->format);
        if (needed == m_site.scalar)
            return true;
        report(Fault::Kind::Image, std::uint64_t(Misuse::ComponentType), [&](const NamedObject& object) -> Words {
            return {
                fmt::format("{} {}s {} with {}, but an image of {} needs {}_image{}", m_worker.nameOf(m_item.index),
                            verb, object.name, m_site.function,
                            std::ranges::find(channelTypes(), m_image->format.channel, &ChannelType::code)->name, verb,
                            needed == Scalar::Float ? "f"
                            : needed == Scalar::Int ? "i"
                                                    : "ui"),
                "The result is undefined. Call the function that suits the image, or change the image's 'channel'."};
        });
        return false;
    }

    WorkItem& m_item;
    Worker& m_worker;
    const Site& m_site;
    std::uint32_t m_allocation;
    const Image* m_image;
    bool m_isImage;
    Origin m_origin = definedOrigin;
};

} // namespace

namespace request {

Reply readImage(WorkItem& item, std::uint32_t site, Payload& coordinates, Address image, std::uint64_t sampler)
{
    return ImageCall(item, site, image).read(coordinates, sampler);
}

void writeImage(WorkItem& item, std::uint32_t site, Payload& payload, Address image)
{
    ImageCall(item, site, image).write(payload);
}

Reply describeImage(WorkItem& item, std::uint32_t site, Payload& payload, Address image)
{
    const ImageCall call(item, site, image);
    const auto& [format, size, pixelSize] = call.image();
    return replyWith(payload, std::array{std::uint32_t(size[0]), std::uint32_t(size[1]), std::uint32_t(size[2]),
                                         std::uint32_t(size[call.axisCount() - 1]), format.channel, format.order});
}

/// Beyond the image lies what is at its edge.
Reply readImageBytes(WorkItem& item, std::uint32_t site, Payload& payload, Address image, std::int64_t x,
                     std::int64_t y)
{
    const ImageCall call(item, site, image);
    const auto& [format, size, pixelSize] = call.image();
    const std::uint32_t count = item.worker->site(site).size;
    std::uint32_t word = 0;
    Origin origin = definedOrigin;
    x = std::max<std::int64_t>(std::min(x, std::int64_t(size[0] * pixelSize - count)), 0);
    y = std::max<std::int64_t>(std::min(y, std::int64_t(size[1]) - 1), 0);
    if (const std::optional<MemoryEvent> read = call.bytesAt(x, y, count))
        origin = readWhole(*item.worker, *read, reinterpret_cast<std::byte*>(&word));
    return replyWith(payload, word, origin);
}

void writeImageBytes(WorkItem& item, std::uint32_t site, Payload& payload, Address image, std::int64_t x,
                     std::int64_t y)
{
    item.worker->undefinedValues.reportUse(payload.origins[0], item.index, item.worker->site(site), ValueUse::Output);
    if (const std::optional<MemoryEvent> write =
            ImageCall(item, site, image).bytesAt(x, y, item.worker->site(site).size))
        writeDefined(*item.worker, *write, payload.bytes.data());
}

} // namespace request
} // namespace clyde::sim
