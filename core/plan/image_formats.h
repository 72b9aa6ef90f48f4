#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "data/element_type.h"

namespace clyde {

/// An OpenCL constant, by the name that experiments use for it.
struct NamedConstant {
    std::string_view name;
    std::uint32_t code = 0;
};

struct ChannelOrder {
    std::string_view name;
    std::uint32_t code = 0;
    int channels = 1;
};

struct ChannelType {
    std::string_view name;
    std::uint32_t code = 0;
    Scalar scalar = Scalar::Float; ///< as stored
    bool isPacked = false;         ///< one scalar holds all three channels
};

std::span<const ChannelOrder> channelOrders();
std::span<const ChannelType> channelTypes();
std::span<const NamedConstant> addressingModes();
std::span<const NamedConstant> filterModes();

} // namespace clyde
