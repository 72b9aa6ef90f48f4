#pragma once

#include "device/device_info.h"
#include "experiment/experiment.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace clyde {

/// The values of the params, the numeric defines, the device's limits and the source's `constants`.
Result<Scope> evaluateScope(const Experiment& experiment, const DeviceInfo& device, Scope constants = {});

/// An error has the quantity's location.
Result<Number> evaluate(const Quantity& quantity, const Scope& scope);
Result<Number> evaluate(const Value& value, const Scope& scope);

/// The value of `expression`, which must be whole and at least `least`. Errors call it `what`.
Result<std::uint64_t> evaluateCount(const Expression& expression, const Scope& scope, std::string_view what,
                                    std::uint64_t least, std::optional<std::uint64_t> iteration = {});
Result<std::uint64_t> evaluateCount(const Quantity& quantity, const Scope& scope, std::string_view what,
                                    std::uint64_t least);

} // namespace clyde
