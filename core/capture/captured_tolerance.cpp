#include "capture/captured_tolerance.h"

#include "plan/planning_context.h"

#include <QFile>

#include <algorithm>
#include <cmath>

namespace clyde {
namespace {

constexpr std::uint64_t mostScalarsSampled = 1 << 18;

/// The median size of a column's finite values other than zero, in every `stride`th element.
std::optional<double> typicalSize(std::span<const std::byte> data, const Column& column, std::uint64_t stride)
{
    std::vector<double> sizes;
    for (std::uint64_t at = column.offset; at < data.size(); at += stride)
        if (const double size = std::fabs(loadScalar(column.scalar, &data[at]).toDouble());
            size > 0 && std::isfinite(size))
            sizes.push_back(size);
    if (sizes.empty())
        return std::nullopt;
    const auto middle = sizes.begin() + std::ssize(sizes) / 2;
    std::nth_element(sizes.begin(), middle, sizes.end());
    return *middle;
}

} // namespace

std::string toleranceLines(const ElementType& type, const std::string& dataPath)
{
    std::vector<Column> columns = columnsOf(type);
    std::erase_if(columns, [](const Column& column) { return !isFloating(column.scalar); });
    if (columns.empty())
        return {};
    QFile file(QString::fromStdString(dataPath));
    const uchar* mapped = file.open(QIODevice::ReadOnly) ? file.map(0, file.size()) : nullptr;
    const std::uint64_t count = mapped ? std::uint64_t(file.size()) / type.size : 0;
    const std::span data(reinterpret_cast<const std::byte*>(mapped), count * type.size);
    // Odd, so that it keeps to no column of a matrix whose width is a power of two.
    const std::uint64_t stride = (count * columns.size() / mostScalarsSampled | 1) * type.size;

    std::optional<double> least;
    for (const Column& column : columns)
        if (const std::optional<double> size = typicalSize(data, column, stride))
            least = std::min(*size, least.value_or(*size));
    const double scale = least ? std::pow(10, std::ceil(std::log10(*least))) : 0;
    if (scale >= 1)
        return {};
    return fmt::format("abs = {:.0e} # in step with the size of the values\nrel = {}\n",
                       defaultTolerance.absolute * scale, defaultTolerance.relative);
}

} // namespace clyde
