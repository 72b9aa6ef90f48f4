#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clyde {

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

/// A type as a compiler prints it, in the form "float4" or "global int*".
std::string plainTypeName(std::string_view printed);

/// A message without the asides and qualifiers that compilers add to the names of types.
std::string withPlainTypes(std::string message);
/// The same, with what each typedef stands for in its place.
std::string withResolvedTypes(std::string message);

} // namespace clyde
