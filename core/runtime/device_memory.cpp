#include "runtime/device_memory.h"

#include "base/checked.h"
#include "base/hash.h"
#include "device/quirks.h"
#include "system/parallel.h"

#include <algorithm>
#include <chrono>

namespace clyde {
namespace {

constexpr std::uint64_t leastGuardSize = 64 << 10;
constexpr std::uint64_t greatestGuardSize = 1 << 20;
constexpr std::uint64_t pageSize = 4096;
constexpr std::uint64_t leastPinnedSize = 2 * PinnedStaging::pieceSize; ///< below it, no copy overlaps another

cl_mem_flags flagsOf(Access access)
{
    return access == Access::ReadOnly    ? CL_MEM_READ_ONLY
           : access == Access::WriteOnly ? CL_MEM_WRITE_ONLY
                                         : CL_MEM_READ_WRITE;
}

cl_image_desc describeImage(ImageFormat::Kind kind, Shape shape)
{
    using Kind = ImageFormat::Kind;
    std::ranges::reverse(shape);
    shape.resize(3, 1);
    cl_image_desc image{};
    image.image_width = shape[0];
    image.image_height = kind == Kind::Image1dArray ? 1 : shape[1];
    image.image_depth = kind == Kind::Image3d ? shape[2] : 1;
    image.image_array_size = kind == Kind::Image1dArray ? shape[1] : kind == Kind::Image2dArray ? shape[2] : 1;
    constexpr std::array<cl_mem_object_type, 6> types{CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY,
                                                      CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY,
                                                      CL_MEM_OBJECT_IMAGE3D, CL_MEM_OBJECT_IMAGE1D_BUFFER};
    image.image_type = types.at(static_cast<std::size_t>(kind));
    return image;
}

} // namespace

DeviceMemory::DeviceMemory(const OpenDevice& device, std::uint64_t elementSize)
    : m_device(device), m_elementSize(elementSize)
{
}

std::uint64_t DeviceMemory::excessFor(const Array& contents, std::uint64_t workItems)
{
    const std::uint64_t beyond = std::min(std::max(workItems, contents.count()) - contents.count(), greatestGuardSize);
    return std::min(beyond * contents.type.size, greatestGuardSize);
}

Result<std::unique_ptr<DeviceMemory>> DeviceMemory::create(const OpenDevice& device, const BufferPlan& buffer,
                                                           const Layout& layout)
{
    std::unique_ptr<DeviceMemory> memory(new DeviceMemory(device, buffer.contents.type.size));
    memory->m_inPlace = quirks::worksInPlace(device.info);

    const std::uint64_t size = buffer.contents.byteSize();
    std::uint64_t before = roundUp(leastGuardSize, std::max<std::uint64_t>(device.info.baseAddressAlignment, 1));
    std::uint64_t total = roundUp(before + size + layout.excess + leastGuardSize, pageSize);
    if (buffer.image || !layout.isGuarded || total > device.info.maxAllocSize) {
        before = 0;
        total = size;
    }
    Result<Bytes> host = Bytes::allocate(total, layout.sharing, memory->m_inPlace ? fenceSize : 0);
    if (!host) // as under a limit on address space
        host = Bytes::allocate(total, layout.sharing);
    memory->m_host = CLYDE_TRY(locatedAt(buffer.location, std::move(host)));
    memory->m_contents = memory->m_host.slice(before, size);
    if (!layout.isSparse)
        memory->m_host.populate(); // or the page faults would count as kernel or transfer time

    if (buffer.image)
        CLYDE_TRY(memory->createImage(buffer, flagsOf(layout.access)));
    else
        memory->createBuffer(buffer.name, flagsOf(layout.access));
    return memory;
}

Result<> DeviceMemory::createImage(const BufferPlan& buffer, cl_mem_flags flags)
{
    const cl_image_format format{buffer.image->order, buffer.image->channel};
    cl_image_desc image = describeImage(buffer.image->kind, buffer.contents.shape);
    void* host = m_inPlace ? m_contents.data() : nullptr;
    const auto lends = [&host] { return host != nullptr ? CL_MEM_USE_HOST_PTR : 0; };
    if (buffer.image->kind == ImageFormat::Kind::Image1dBuffer) {
        m_whole = cl::Buffer(m_device.context, CL_MEM_READ_WRITE | lends(), m_contents.size(), host);
        image.buffer = m_whole();
        host = nullptr;
    }
    cl_int code = CL_SUCCESS;
    m_handle = cl::Memory(clCreateImage(m_device.context(), flags | lends(), &format, &image, host, &code), false);
    // The plan knows that the device has images. PoCL says "invalid operation" of a format that it lacks.
    if (code == CL_IMAGE_FORMAT_NOT_SUPPORTED || code == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR ||
        code == CL_INVALID_OPERATION)
        return failAt(buffer.location, "{} does not support images of the format {}", m_device.info.name,
                      buffer.image->description);
    if (code != CL_SUCCESS)
        throw cl::Error(code, "clCreateImage");
    const std::size_t rows =
        buffer.image->kind == ImageFormat::Kind::Image1dArray ? image.image_array_size : image.image_height;
    m_imageRegion = {image.image_width, rows, buffer.contents.count() / image.image_width / rows};
    return {};
}

void DeviceMemory::createBuffer(const std::string& name, cl_mem_flags flags)
{
    const cl_buffer_region region{contentsOffset(), m_contents.size()};
    m_before = GuardZone(m_host.span().first(region.origin), hash64(name, 0));
    m_after = GuardZone(m_host.span().subspan(region.origin + region.size), hash64(name, 1));
    m_whole = cl::Buffer(m_device.context, CL_MEM_READ_WRITE | (m_inPlace ? CL_MEM_USE_HOST_PTR : 0), m_host.size(),
                         m_inPlace ? m_host.data() : nullptr);
    m_handle = m_whole.createSubBuffer(flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
    transfer(TransferDirection::ToDevice, m_before.memory());
    transfer(TransferDirection::ToDevice, m_after.memory());
}

TimedEvent DeviceMemory::upload()
{
    return transferContents(TransferDirection::ToDevice);
}

TimedEvent DeviceMemory::download()
{
    return transferContents(TransferDirection::ToHost);
}

Result<Bytes> DeviceMemory::peek()
{
    if (m_inPlace) {
        download();
        return m_contents;
    }
    Bytes copy = CLYDE_TRY(Bytes::allocate(m_contents.size(), Bytes::Sharing::Private));
    if (m_imageRegion)
        m_device.queue.enqueueReadImage(asImage(), CL_TRUE, {}, *m_imageRegion, 0, 0, copy.data());
    else
        m_device.queue.enqueueReadBuffer(m_whole, CL_TRUE, contentsOffset(), copy.size(), copy.data());
    return copy;
}

void DeviceMemory::save(bool hasRoom)
{
    // A driver's own memory has small pages, whose faults cost many times the copy.
    if (m_inPlace)
        m_savedHost = Bytes::allocate(m_contents.size(), Bytes::Sharing::Private).value_or(Bytes());
    if (!m_savedHost.empty() || (!hasRoom && !m_inPlace)) {
        download();
        copyOnAllCores(m_savedHost.span(), m_contents.span().first(m_savedHost.size()));
        return;
    }
    m_saved = cl::Buffer(m_device.context, CL_MEM_READ_WRITE, m_contents.size());
    if (m_imageRegion)
        m_device.queue.enqueueCopyImageToBuffer(asImage(), m_saved, {}, *m_imageRegion, 0);
    else
        m_device.queue.enqueueCopyBuffer(m_whole, m_saved, contentsOffset(), 0, m_contents.size());
    m_device.queue.finish();
}

void DeviceMemory::forgetSaved()
{
    m_saved = cl::Buffer();
    m_savedHost = {};
}

void DeviceMemory::restore()
{
    if (!m_savedHost.empty()) // a CPU's driver would copy on one core
        copyOnAllCores(m_contents.span(), m_savedHost.span());
    if (m_saved() == nullptr)
        upload();
    else if (m_imageRegion)
        m_device.queue.enqueueCopyBufferToImage(m_saved, asImage(), 0, {}, *m_imageRegion);
    else
        m_device.queue.enqueueCopyBuffer(m_saved, m_whole, 0, contentsOffset(), m_contents.size());
    m_device.queue.finish();
}

std::vector<Overrun> DeviceMemory::findOverruns()
{
    std::vector<Overrun> overruns;
    for (const GuardZone* zone : {&m_before, &m_after}) {
        transfer(TransferDirection::ToHost, zone->memory());
        const auto damage = zone->findDamage();
        if (!damage)
            continue;
        const auto elementAt = [this, zone](std::uint64_t offset) {
            const std::int64_t byte = zone->memory().data() + offset - m_contents.data();
            const auto size = static_cast<std::int64_t>(m_elementSize);
            return byte >= 0 ? byte / size : (byte + 1) / size - 1;
        };
        const std::uint64_t margin = zone == &m_before ? damage->first : zone->memory().size() - damage->last;
        overruns.push_back(
            {.first = elementAt(damage->first), .last = elementAt(damage->last), .fillsZone = margin <= m_elementSize});
    }
    return overruns;
}

TimedEvent DeviceMemory::transferPinned(TransferDirection direction)
{
    if (!m_device.staging)
        m_device.staging = std::make_unique<PinnedStaging>(m_device.queue);
    m_device.staging->reserve(m_contents.size());
    return timeOnHost(
        [&] { return m_device.staging->transfer(direction, m_whole, contentsOffset(), m_contents.span()); });
}

TimedEvent DeviceMemory::transferContents(TransferDirection direction)
{
    if (!m_imageRegion && quirks::gainsFromPinning(m_device.info) && m_contents.size() >= leastPinnedSize)
        return transferPinned(direction);
    const auto whole = [&] {
        return m_imageRegion ? transferImage(direction) : transfer(direction, m_contents.span());
    };
    return quirks::lacksTimer(m_device.info) ? timeOnHost(whole) : TimedEvent{whole()};
}

cl::Event DeviceMemory::transferImage(TransferDirection direction)
{
    const cl::Image3D image = asImage();
    cl::Event event;
    if (direction == TransferDirection::ToDevice)
        m_device.queue.enqueueWriteImage(image, CL_TRUE, {}, *m_imageRegion, 0, 0, m_contents.data(), nullptr, &event);
    else
        m_device.queue.enqueueReadImage(image, CL_TRUE, {}, *m_imageRegion, 0, 0, m_contents.data(), nullptr, &event);
    event.wait();
    return event;
}

cl::Event DeviceMemory::transfer(TransferDirection direction, std::span<std::byte> part)
{
    cl::Event event;
    if (part.empty())
        return event;
    // In place, the command only synchronises: drivers skip the copy when it is from all of a buffer to itself.
    if (m_inPlace)
        part = m_host.span();
    const std::size_t offset = part.data() - m_host.data();
    if (direction == TransferDirection::ToDevice)
        m_device.queue.enqueueWriteBuffer(m_whole, CL_TRUE, offset, part.size(), part.data(), nullptr, &event);
    else
        m_device.queue.enqueueReadBuffer(m_whole, CL_TRUE, offset, part.size(), part.data(), nullptr, &event);
    event.wait(); // a blocking write may return as soon as the driver has a copy
    return event;
}

} // namespace clyde
