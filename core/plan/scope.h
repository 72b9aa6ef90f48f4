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
                                    std::uint64_t least, const Counters* counters = nullptr);
Result<std::uint64_t> evaluateCount(const Quantity& quantity, const Scope& scope, std::string_view what,
                                    std::uint64_t least);

/// Has an error say which pass it is about.
template <typename T>
Result<T> inPass(const Counters& counters, Result<T> result)
{
    if (!result)
        result.error().message += fmt::format(" (in {})", counters.describe());
    return result;
}

} // namespace clyde
