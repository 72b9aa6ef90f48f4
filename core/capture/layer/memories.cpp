#include "capture/layer/memories.h"

#include <algorithm>
#include <cstring>

namespace clyde::layer {
namespace {

/// The part of a buffer or image that one argument covers.
struct Stretch {
    cl_mem parent = nullptr; ///< the object itself, unless it is a sub-buffer
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    cl_mem handle = nullptr;
    std::size_t argument = 0;
};

template <typename T>
T memoryInfo(cl_mem memory, cl_mem_info name)
{
    return info<T>(next.clGetMemObjectInfo, memory, name);
}

Result<Stretch> stretchOf(const recording::Argument& argument, std::size_t position)
{
    Stretch stretch{.argument = position};
    std::memcpy(static_cast<void*>(&stretch.handle), argument.bytes.data(), argument.bytes.size());
    if (const std::scoped_lock lock(objects().mutex); !objects().memories.contains(stretch.handle))
        return fail("argument {} has been released", position + 1);
    const auto type = memoryInfo<cl_mem_object_type>(stretch.handle, CL_MEM_TYPE);
    if (type == CL_MEM_OBJECT_PIPE || type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return fail("argument {} is {}, which an experiment cannot hold", position + 1,
                    type == CL_MEM_OBJECT_PIPE ? "a pipe" : "an image1d_buffer_t");
    cl_mem parent =
        type == CL_MEM_OBJECT_BUFFER ? memoryInfo<cl_mem>(stretch.handle, CL_MEM_ASSOCIATED_MEMOBJECT) : nullptr;
    stretch.parent = parent != nullptr ? parent : stretch.handle;
    stretch.start = parent != nullptr ? memoryInfo<std::size_t>(stretch.handle, CL_MEM_OFFSET) : 0;
    stretch.end = stretch.start + std::max<std::size_t>(1, memoryInfo<std::size_t>(stretch.handle, CL_MEM_SIZE));
    return stretch;
}

void describeImage(MemorySource& source, recording::Memory& memory)
{
    const auto type = memoryInfo<cl_mem_object_type>(source.handle, CL_MEM_TYPE);
    if (type == CL_MEM_OBJECT_BUFFER)
        return;
    const auto size = [&](cl_image_info name) { return info<std::size_t>(next.clGetImageInfo, source.handle, name); };
    const auto format = info<cl_image_format>(next.clGetImageInfo, source.handle, CL_IMAGE_FORMAT);
    std::vector<std::uint64_t> sizes{size(CL_IMAGE_WIDTH)};
    if (type != CL_MEM_OBJECT_IMAGE1D && type != CL_MEM_OBJECT_IMAGE1D_ARRAY)
        sizes.push_back(size(CL_IMAGE_HEIGHT));
    if (type != CL_MEM_OBJECT_IMAGE1D && type != CL_MEM_OBJECT_IMAGE2D)
        sizes.push_back(size(type == CL_MEM_OBJECT_IMAGE3D ? CL_IMAGE_DEPTH : CL_IMAGE_ARRAY_SIZE));
    source.region = {1, 1, 1};
    std::ranges::copy(sizes, source.region.begin());
    memory.size = size(CL_IMAGE_ELEMENT_SIZE) * source.region[0] * source.region[1] * source.region[2];
    memory.image = {format.image_channel_order, format.image_channel_data_type, {sizes.rbegin(), sizes.rend()}};
}

cl_int readThroughCopy(cl_command_queue queue, const MemorySource& source, bool isImage, const Bytes& bytes)
{
    constexpr std::array<std::size_t, 3> origin{};
    cl_int code = CL_SUCCESS;
    cl_mem copy =
        next.clCreateBuffer(memoryInfo<cl_context>(source.handle, CL_MEM_CONTEXT), 0, bytes.size(), nullptr, &code);
    if (copy == nullptr)
        return code;
    code = isImage ? next.clEnqueueCopyImageToBuffer(queue, source.handle, copy, origin.data(), source.region.data(), 0,
                                                     0, nullptr, nullptr)
                   : next.clEnqueueCopyBuffer(queue, source.handle, copy, source.start, 0, bytes.size(), 0, nullptr,
                                              nullptr);
    if (code == CL_SUCCESS)
        code = next.clEnqueueReadBuffer(queue, copy, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr);
    next.clReleaseMemObject(copy);
    return code;
}

} // namespace

Result<std::vector<MemorySource>> findMemories(recording::Launch& launch)
{
    std::vector<Stretch> stretches;
    for (std::size_t position = 0; position < launch.arguments.size(); ++position)
        if (launch.arguments[position].kind == recording::Argument::Kind::Memory)
            stretches.push_back(CLYDE_TRY(stretchOf(launch.arguments[position], position)));
    std::ranges::sort(stretches, {}, [](const Stretch& s) { return std::pair(std::uintptr_t(s.parent), s.start); });

    std::vector<MemorySource> sources;
    Stretch covered;
    for (const Stretch& stretch : stretches) {
        if (stretch.parent != covered.parent || stretch.start >= covered.end) {
            covered = stretch;
            sources.push_back({stretch.handle});
            launch.memories.emplace_back();
        } else if (stretch.handle != covered.handle) {
            covered.end = std::max(covered.end, stretch.end);
            sources.back().handle = covered.parent;
            sources.back().start = covered.start;
        }
        sources.back().mayChange |= (memoryInfo<cl_mem_flags>(stretch.handle, CL_MEM_FLAGS) & CL_MEM_READ_ONLY) == 0;
        launch.memories.back().size = covered.end - covered.start;
        describeImage(sources.back(), launch.memories.back());
        launch.arguments[stretch.argument].memory = sources.size() - 1;
        launch.arguments[stretch.argument].offset = stretch.start - covered.start;
    }
    return sources;
}

Result<Bytes> readMemory(cl_command_queue queue, const MemorySource& source, const recording::Memory& memory)
{
    constexpr std::array<std::size_t, 3> origin{};
    const Bytes bytes = CLYDE_TRY(Bytes::allocate(memory.size, Bytes::Sharing::Private));
    const bool isClosed =
        (memoryInfo<cl_mem_flags>(source.handle, CL_MEM_FLAGS) & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0;
    const cl_int code = isClosed ? readThroughCopy(queue, source, memory.image.has_value(), bytes)
                        : memory.image
                            ? next.clEnqueueReadImage(queue, source.handle, CL_TRUE, origin.data(),
                                                      source.region.data(), 0, 0, bytes.data(), 0, nullptr, nullptr)
                            : next.clEnqueueReadBuffer(queue, source.handle, CL_TRUE, source.start, bytes.size(),
                                                       bytes.data(), 0, nullptr, nullptr);
    if (code != CL_SUCCESS)
        return fail("reading its memory failed with OpenCL error {}", code);
    return bytes;
}

} // namespace clyde::layer
