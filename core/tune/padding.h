#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clyde {

/// A global size that is written to be a multiple of something, whatever the size of the problem.
struct Padding {
    std::string multiple; ///< an expression
    std::string padded;   ///< the X of "round_up(X, multiple)"; empty for "ceil(X) * multiple"
};

std::optional<Padding> paddingOf(std::string_view globalSize);

} // namespace clyde
