#include "export/host_writer.h"
#include "plan/image_formats.h"

#include <fmt/ranges.h>

namespace clyde::host {
namespace {

/// Width first.
std::vector<std::string> imageSizesOf(Writer& writer, std::size_t index)
{
    std::vector<std::string> sizes;
    for (const Expression& size : writer.shapeOf(index))
        sizes.insert(sizes.begin(), writer.translator.whole(size));
    return sizes;
}

std::string regionOf(Writer& writer, std::size_t index)
{
    std::vector<std::string> sizes = imageSizesOf(writer, index);
    for (std::string& size : sizes)
        if (writer.body.isCpp() && !Number::parse(size))
            size = fmt::format("std::size_t({})", size);
    sizes.resize(3, "1");
    return writer.body.format({"{{{}}}", "({})"}, fmt::format("{}", fmt::join(sizes, ", ")));
}

std::string formatOf(const Text& out, const ImageFormat& image)
{
    std::string order = upperCase(std::ranges::find(channelOrders(), image.order, &ChannelOrder::code)->name);
    if (order.starts_with('S'))
        order[0] = 's';
    // PyOpenCL has no name for these two.
    const std::string python =
        order == "ARGB" || order == "DEPTH" ? fmt::format("{:#x}", image.order) : "cl.channel_order." + order;
    return out.format({"cl::ImageFormat(CL_{0}, CL_{2})", "cl.ImageFormat({1}, cl.channel_type.{2})"}, order, python,
                      upperCase(std::ranges::find(channelTypes(), image.channel, &ChannelType::code)->name));
}

const char* pythonCopyFor(const ImageFormat& image)
{
    const bool isLine = image.kind == ImageFormat::Kind::Image1d || image.kind == ImageFormat::Kind::Image1dArray ||
                        image.kind == ImageFormat::Kind::Image1dBuffer;
    return isLine ? "copy_1d_image" : "cl.enqueue_copy";
}

void declareImage(Writer& writer, std::size_t index, const std::string& flags)
{
    using Kind = ImageFormat::Kind;
    const ImageFormat& image = *writer.plan.buffers[index].image;
    const bool isArray = image.kind == Kind::Image1dArray || image.kind == Kind::Image2dArray;
    std::vector<std::string> sizes = imageSizesOf(writer, index);
    const std::string type = fmt::format("Image{}D{}", sizes.size() - (isArray ? 1 : 0), isArray ? "Array" : "");
    const std::string format = formatOf(writer.body, image);
    if (image.kind == Kind::Image1dBuffer)
        return writer.body.say(
            {"cl::Image1DBuffer {0}(context, {1}, {2}, {3}, cl::Buffer(context, {1}, {3} * {4}));",
             "{0} = cl.Image(context, {1}, {2}, shape=({3},), buffer=cl.Buffer(context, {1}, {3} * {4}))"},
            writer.onDevice[index], flags, format, sizes[0], writer.plan.buffers[index].contents.type.size);
    if (image.kind == Kind::Image1dArray && !writer.body.isCpp())
        return writer.body.say({"", "{} = make_1d_array(context, {}, {}, {}, {})"}, writer.onDevice[index], flags,
                               format, sizes[0], sizes[1]);
    if (isArray && writer.body.isCpp()) {
        // The number of layers comes first, and the pitches last.
        std::rotate(sizes.begin(), sizes.end() - 1, sizes.end());
        sizes.resize(2 * sizes.size() - 1, "0");
    }
    writer.body.say(
        {"cl::{0} {1}(context, {2}, {3}, {4});", "{1} = create_image(context, {2}, {3}, shape=({4}{5}){6})"}, type,
        writer.onDevice[index], flags, format, fmt::format("{}", fmt::join(sizes, ", ")), sizes.size() == 1 ? "," : "",
        isArray ? ", is_array=True" : "");
}

void markSwapped(const Sequence& sequence, std::vector<bool>& marks)
{
    for (const std::size_t buffer : sequence.swap)
        marks[buffer] = true;
    for (const Sequence& part : sequence.group)
        markSwapped(part, marks);
}

/// Those that a step may change, or a check looks at.
std::vector<bool> buffersToFetch(const Plan& plan)
{
    std::vector<bool> wanted(plan.buffers.size());
    markSwapped(plan.sequence, wanted);
    for (const KernelStep& step : plan.steps)
        for (const Argument& argument : step.arguments)
            if (const auto* bound = std::get_if<BufferArgument>(&argument); bound && bound->mayWrite)
                wanted[bound->buffer] = true;
    for (const CheckPlan& check : plan.checks) {
        wanted[check.buffer] = true;
        if (const auto* other = std::get_if<EqualsBuffer>(&check.expected))
            wanted[other->buffer] = true;
    }
    return wanted;
}

} // namespace

void writeUploads(Writer& writer)
{
    Text& out = writer.body;
    std::vector<bool> isSwapped(writer.plan.buffers.size());
    markSwapped(writer.plan.sequence, isSwapped);
    if (!isSwapped.empty())
        out.heading("Kernels see only the device's memory: allocate it, and copy the data there.");
    for (std::size_t index = 0; index < isSwapped.size(); ++index) {
        const BufferPlan& buffer = writer.plan.buffers[index];
        const Access access = isSwapped[index] ? Access::ReadWrite : buffer.access;
        const std::string flags =
            out.format({"CL_MEM_{}", "cl.mem_flags.{}"}, access == Access::ReadOnly    ? "READ_ONLY"
                                                         : access == Access::WriteOnly ? "WRITE_ONLY"
                                                                                       : "READ_WRITE");
        const std::string& device = writer.onDevice[index];
        const std::string& host = writer.onHost[index];
        if (buffer.image)
            declareImage(writer, index, flags);
        else
            out.say({"cl::Buffer {0}(context, {1}, size_in_bytes({2}));", "{0} = cl.Buffer(context, {1}, {2}.nbytes)"},
                    device, flags, host);
        if (buffer.uninitialized)
            continue;
        if (buffer.image)
            out.say({"queue.enqueueWriteImage({0}, CL_TRUE, {{0, 0, 0}}, {2}, 0, 0, {1}.data());",
                     "{3}(queue, {0}, {1}, origin=(0, 0, 0), region={2})"},
                    device, host, regionOf(writer, index), pythonCopyFor(*buffer.image));
        else
            out.say({"queue.enqueueWriteBuffer({0}, CL_TRUE, 0, size_in_bytes({1}), {1}.data());",
                     "cl.enqueue_copy(queue, {0}, {1})"},
                    device, host);
    }
}

void writeDownload(Writer& writer, std::size_t index)
{
    Text& out = writer.body;
    const BufferPlan& buffer = writer.plan.buffers[index];
    if (buffer.image)
        out.say({"queue.enqueueReadImage({0}, CL_TRUE, {{0, 0, 0}}, {2}, 0, 0, {1}.data());",
                 "{3}(queue, {1}, {0}, origin=(0, 0, 0), region={2})"},
                writer.onDevice[index], writer.onHost[index], regionOf(writer, index), pythonCopyFor(*buffer.image));
    else
        out.say({"queue.enqueueReadBuffer({0}, CL_TRUE, 0, size_in_bytes({1}), {1}.data());",
                 "cl.enqueue_copy(queue, {1}, {0})"},
                writer.onDevice[index], writer.onHost[index]);
}

void writeDownloads(Writer& writer)
{
    Text& out = writer.body;
    out.heading("Wait for the device, and copy the results back.");
    out.say({"queue.finish();", "queue.finish()"});
    const std::vector<bool> wanted = buffersToFetch(writer.plan);
    for (std::size_t index = 0; index < wanted.size(); ++index) {
        const BufferPlan& buffer = writer.plan.buffers[index];
        if (!wanted[index])
            continue;
        writeDownload(writer, index);
        if (const ElementType& type = buffer.contents.type; !type.isStruct() && type.width != 3)
            out.say({"show<{0}>({1}, {2});", "show({1}, {2})"}, writer.types.nameOf(type.scalar),
                    stringLiteral(buffer.name), writer.onHost[index]);
    }
}

} // namespace clyde::host
