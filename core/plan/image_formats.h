#pragma once

#include "base/text.h"
#include "data/element_type.h"
#include "data/pixel_layout.h"
#include "experiment/suggestion.h"
#include "toml/value.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

namespace clyde {

/// An OpenCL constant, by the name that experiments use for it.
struct NamedConstant {
    std::string_view name;
    std::uint32_t code = 0;
};

struct ChannelOrder {
    std::string_view name;
    std::uint32_t code = 0;
    std::string_view channels; ///< as in PixelLayout
};

struct ChannelType {
    std::string_view name;
    std::uint32_t code = 0;
    Scalar scalar = Scalar::Float; ///< as stored
    std::uint32_t white = 0;       ///< this and the next as in PixelLayout
    std::array<std::uint8_t, 3> packedBits{};

    bool isPacked() const { return packedBits[0] != 0; }
};

ElementType pixelTypeOf(const ChannelOrder& order, const ChannelType& type);

struct BufferPlan;
/// None for a buffer that is no image.
std::optional<PixelLayout> pixelLayoutOf(const BufferPlan& buffer);

std::span<const ChannelOrder> channelOrders();
std::span<const ChannelType> channelTypes();
std::span<const NamedConstant> addressingModes();
std::span<const NamedConstant> filterModes();

/// The row of one of these tables that has this name, in any letter case.
template <typename Row>
Result<Row> findConstant(std::span<const Row> table, std::string_view what, const Word& name)
{
    const auto found = std::ranges::find(table, lowerCase(name.text), &Row::name);
    if (found == table.end())
        return unknownName(what, name.text, namesOf(table, &Row::name), name.location);
    return *found;
}

} // namespace clyde
