#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clyde {

const std::vector<std::string>& builtinFunctionNames();
/// Types, keywords and constants.
const std::vector<std::string>& builtinWordNames();
bool isBuiltinName(std::string_view name);

/// The parameter types of each overload of a built-in function, the most usual first. Empty if they are not known.
std::vector<std::vector<std::string>> builtinOverloads(std::string_view name);

/// A built-in scalar or vector type.
struct NumericType {
    std::string_view scalar;
    int width = 1;

    static std::optional<NumericType> named(std::string_view name);
    std::string name() const;
    bool isFloating() const;
    /// The greater of two is what C's arithmetic converts both to.
    int rank() const;
};

} // namespace clyde
