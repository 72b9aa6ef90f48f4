#include "plan/image_kinds.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

namespace clyde {
namespace {

using ImageKind = ImageFormat::Kind;

struct ImageType {
    std::string_view name;
    ImageKind kind;
    std::size_t rank;
    std::string_view shape;
};

/// The first three are what a rank alone gives.
constexpr std::array<ImageType, 8> imageTypes{{
    {"image1d_t", ImageKind::Image1d, 1, "[width]"},
    {"image2d_t", ImageKind::Image2d, 2, "[height, width]"},
    {"image3d_t", ImageKind::Image3d, 3, "[depth, height, width]"},
    {"image1d_array_t", ImageKind::Image1dArray, 2, "[layers, width]"},
    {"image2d_array_t", ImageKind::Image2dArray, 3, "[layers, height, width]"},
    {"image1d_buffer_t", ImageKind::Image1dBuffer, 1, "[width]"},
    {"image2d_depth_t", ImageKind::Image2d, 2, "[height, width]"},
    {"image2d_array_depth_t", ImageKind::Image2dArray, 3, "[layers, height, width]"},
}};

const ImageType* findImageType(std::string_view name)
{
    const auto* found = std::ranges::find(imageTypes, name, &ImageType::name);
    return found == imageTypes.end() ? nullptr : found;
}

/// Slowest axis first.
Shape largestShape(ImageKind kind, const DeviceInfo& device)
{
    if (kind == ImageKind::Image1dBuffer)
        return {device.maxImageBufferSize};
    const Shape& sizes = kind == ImageKind::Image3d ? device.maxImage3dSize : device.maxImage2dSize;
    Shape largest(sizes.rbegin(), sizes.rend());
    if ((kind == ImageKind::Image1d || kind == ImageKind::Image1dArray) && !largest.empty())
        largest.erase(largest.begin());
    if (kind == ImageKind::Image1dArray || kind == ImageKind::Image2dArray)
        largest.insert(largest.begin(), device.maxImageArraySize);
    return largest;
}

/// Memory that a swap passes from one name to another must suit the parameters of both.
void collectSwaps(const Sequence& sequence, std::vector<std::size_t>& families)
{
    if (!sequence.swap.empty())
        std::ranges::replace(families, std::size_t(families[sequence.swap[0]]),
                             std::size_t(families[sequence.swap[1]]));
    for (const Sequence& part : sequence.group)
        collectSwaps(part, families);
}

Result<> settleImage(BufferPlan& image, const ImageType* type, const DeviceInfo& device)
{
    const Shape& shape = image.contents.shape;
    if (type == nullptr && shape.size() > 3)
        return failAt(image.location, "an image has one to three dimensions, but '{}' has {}", image.name,
                      shape.size());
    if (type == nullptr)
        type = &imageTypes[shape.size() - 1];
    if (type->rank != shape.size())
        return failAt(image.location, "'{}' is passed as {}, so its shape must be {}, not [{}]", image.name, type->name,
                      type->shape, fmt::join(shape, ", "));
    const Shape largest = largestShape(type->kind, device);
    if (largest.size() == shape.size() && !std::ranges::equal(shape, largest, std::less_equal()))
        return failAt(image.location, "image '{}' has shape [{}], but the device's largest {} is [{}]", image.name,
                      fmt::join(shape, ", "), type->name, fmt::join(largest, ", "));
    image.image->kind = type->kind;
    return {};
}

} // namespace

bool isSupportedImageType(std::string_view parameterType)
{
    return findImageType(parameterType) != nullptr;
}

Result<> settleImageKinds(Plan& plan, const BuiltProgram& program)
{
    std::vector<std::size_t> families(plan.buffers.size());
    std::iota(families.begin(), families.end(), 0);
    collectSwaps(plan.sequence, families);

    std::vector<const ImageType*> types(plan.buffers.size());
    for (const KernelStep& step : plan.steps) {
        const KernelInfo& kernel = *std::ranges::find(program.kernels, step.kernel, &KernelInfo::name);
        for (std::size_t i = 0; i < step.arguments.size(); ++i) {
            const auto* bound = std::get_if<BufferArgument>(&step.arguments[i]);
            const ImageType* type = findImageType(kernel.parameters[i].type);
            if (bound == nullptr || type == nullptr)
                continue;
            const ImageType*& settled = types[families[bound->buffer]];
            if (settled != nullptr && settled->kind != type->kind)
                return failAt(step.location, "image '{}' is passed as {} here, and as {} before",
                              plan.buffers[bound->buffer].name, type->name, settled->name);
            settled = type;
        }
    }
    for (std::size_t i = 0; i < plan.buffers.size(); ++i)
        if (plan.buffers[i].image)
            CLYDE_TRY(settleImage(plan.buffers[i], types[families[i]], program.device));
    return {};
}

} // namespace clyde
