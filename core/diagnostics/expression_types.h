#pragma once

#include "diagnostics/functions.h"

#include <string>

namespace clyde {

/// The type of a simple expression, such as "float4" or "global int*", from the declarations in `before`.
/// Empty where that takes a compiler.
std::string typeOfExpression(Tokens expression, Tokens before);

/// The type in one parameter's declaration, in the same form.
std::string typeOfParameter(Tokens parameter);

/// A type as a compiler prints it, in the same form.
std::string plainTypeName(std::string_view printed);

} // namespace clyde
