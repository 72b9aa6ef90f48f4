#pragma once

#include "base/number.h"
#include "base/result.h"

#include <span>
#include <string_view>

namespace clyde {

/// A value inside an expression. Quotients of integers stay exact fractions, so that `n / 49 * 49` is `n` and
/// `ceil(n / 64)` is right for any `n`.
struct Operand {
    Int128 numerator = 0;
    Int128 denominator = 1; ///< positive and in lowest terms; 0 for a real
    double real = 0;

    static Operand of(const Number& number);

    bool isExact() const { return denominator != 0; }
    bool isTrue() const { return toDouble() != 0; }
    double toDouble() const;
    /// Fails for a fraction so large that a double would make it look whole.
    Result<Number> toNumber() const;
};

/// An operator or a function.
struct Operation {
    std::string_view name;
    std::size_t arity = 1;
    Result<Operand> (*apply)(const Operand* operands) = nullptr;
    int precedence = 0; ///< of a binary operator; higher binds tighter
};

std::span<const Operation> unaryOperators();
/// Longer symbols come first. `&&` and `||` have no `apply`, since they may skip their right side.
std::span<const Operation> binaryOperators();
std::span<const Operation> functions();

/// Applies the operation. An error shows the operands.
Result<Operand> applyOperation(const Operation& operation, const Operand* operands);

} // namespace clyde
