#pragma once

#include "source/c_tokens.h"

#include <cstdint>
#include <optional>
#include <span>

namespace clyde {

/// The value of an integer expression whose macros have been expanded. Each name left in it has an unknown value.
/// Nothing if the answer depends on one, or if the expression is beyond this evaluator.
std::optional<std::int64_t> evaluateConstant(std::span<const Token> tokens);

} // namespace clyde
