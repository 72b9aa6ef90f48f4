#include "simulator/driver/memory_objects.h"

#include "simulator/machine/pixels.h"
#include "system/parallel.h"

// Buffers, images and samplers. The runner moves images only whole.

namespace clyde::sim {
namespace {

cl_mem createBuffer(cl_context /*context*/, cl_mem_flags flags, std::size_t size, void* host, cl_int* error)
{
    const std::span given(static_cast<std::byte*>(host), host != nullptr ? size : 0);
    if ((flags & CL_MEM_USE_HOST_PTR) != 0)
        return created(new _cl_mem{{}, given}, error);
    const Result<Bytes> storage = Bytes::allocate(size, Bytes::Sharing::Private);
    if (!storage)
        return created<cl_mem>(nullptr, error, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    copyOnAllCores(storage->span(), given);
    return created(new _cl_mem{{}, storage->span(), *storage}, error);
}

cl_mem createSubBuffer(cl_mem whole, cl_mem_flags /*flags*/, cl_buffer_create_type /*type*/, const void* info,
                       cl_int* error)
{
    const auto& region = *static_cast<const cl_buffer_region*>(info);
    return created(new _cl_mem{{}, whole->contents.subspan(region.origin, region.size), whole->storage}, error);
}

Image describeImage(const cl_image_format& format, const cl_image_desc& shape)
{
    using Kind = ImageFormat::Kind;
    const auto imageOf = [&](Kind kind, std::uint64_t height, std::uint64_t depth) {
        const ImageFormat stored{kind, format.image_channel_order, format.image_channel_data_type};
        return Image{stored, {shape.image_width, height, depth}, pixelSizeOf(stored)};
    };
    switch (shape.image_type) {
    case CL_MEM_OBJECT_IMAGE1D:
        return imageOf(Kind::Image1d, 1, 1);
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
        return imageOf(Kind::Image1dBuffer, 1, 1);
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        return imageOf(Kind::Image1dArray, shape.image_array_size, 1);
    case CL_MEM_OBJECT_IMAGE2D:
        return imageOf(Kind::Image2d, shape.image_height, 1);
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        return imageOf(Kind::Image2dArray, shape.image_height, shape.image_array_size);
    default:
        return imageOf(Kind::Image3d, shape.image_height, shape.image_depth);
    }
}

cl_mem createImage(cl_context context, cl_mem_flags flags, const cl_image_format* format, const cl_image_desc* shape,
                   void* host, cl_int* error)
{
    const Image image = describeImage(*format, *shape);
    if (image.pixelSize == 0)
        return created<cl_mem>(nullptr, error, CL_IMAGE_FORMAT_NOT_SUPPORTED);
    const cl_buffer_region pixels{0, volumeOf(image.size) * image.pixelSize};
    cl_mem memory = shape->buffer != nullptr ? createSubBuffer(shape->buffer, flags, 0, &pixels, error)
                                             : createBuffer(context, flags, pixels.size, host, error);
    if (memory != nullptr)
        memory->image = image;
    return memory;
}

cl_sampler createSampler(cl_context /*context*/, cl_bool isNormalised, cl_addressing_mode addressing,
                         cl_filter_mode filter, cl_int* error)
{
    const Sampler sampler{isNormalised != 0, Sampler::Addressing(addressing - CL_ADDRESS_NONE),
                          filter == CL_FILTER_LINEAR};
    return created(new _cl_sampler{{}, sampler}, error);
}

cl_int transfer(void* to, const void* from, std::size_t size, cl_event* event)
{
    const cl_ulong start = deviceTime();
    if (to != from)
        copyOnAllCores({static_cast<std::byte*>(to), size}, {static_cast<const std::byte*>(from), size});
    return completeCommand(event, start);
}

} // namespace

void addMemoryCalls(cl_icd_dispatch& table)
{
    using std::size_t;
    table.clCreateBuffer = createBuffer;
    table.clCreateSubBuffer = createSubBuffer;
    table.clCreateImage = createImage;
    table.clRetainMemObject = retainObject;
    table.clReleaseMemObject = releaseObject;
    table.clCreateSampler = createSampler;
    table.clRetainSampler = retainObject;
    table.clReleaseSampler = releaseObject;
    table.clEnqueueReadBuffer = [](auto, cl_mem from, auto, size_t offset, size_t size, void* to, auto, auto,
                                   cl_event* event) { return transfer(to, &from->contents[offset], size, event); };
    table.clEnqueueWriteBuffer = [](auto, cl_mem to, auto, size_t offset, size_t size, const void* from, auto, auto,
                                    cl_event* event) { return transfer(&to->contents[offset], from, size, event); };
    table.clEnqueueCopyBuffer = [](auto, cl_mem from, cl_mem to, size_t fromOffset, size_t toOffset, size_t size, auto,
                                   auto, cl_event* event) {
        return transfer(&to->contents[toOffset], &from->contents[fromOffset], size, event);
    };
    table.clEnqueueReadImage = [](auto, cl_mem from, auto, auto, auto, auto, auto, void* to, auto, auto,
                                  cl_event* event) {
        return transfer(to, from->contents.data(), from->contents.size(), event);
    };
    table.clEnqueueWriteImage = [](auto, cl_mem to, auto, auto, auto, auto, auto, const void* from, auto, auto,
                                   cl_event* event) {
        return transfer(to->contents.data(), from, to->contents.size(), event);
    };
    const auto copyImage = [](auto, cl_mem from, cl_mem to, auto, auto, auto, auto, auto, cl_event* event) {
        return transfer(to->contents.data(), from->contents.data(), from->contents.size(), event);
    };
    table.clEnqueueCopyImageToBuffer = copyImage;
    table.clEnqueueCopyBufferToImage = copyImage;
}

} // namespace clyde::sim
