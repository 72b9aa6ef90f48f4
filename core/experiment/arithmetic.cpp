#include "experiment/arithmetic.h"

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace clyde {
namespace {

using Outcome = Result<Operand>;
using Operands = const Operand*;

tl::unexpected<Error> overflow()
{
    return fail("overflows: integers run from {} to {}", INT64_MIN, UINT64_MAX);
}

Outcome fromInteger(Int128 value)
{
    if (value < INT64_MIN || value > UINT64_MAX)
        return overflow();
    return Operand{value};
}

Operand fromReal(double value)
{
    return {0, 0, value};
}

Outcome fromTruth(bool value)
{
    return Operand{value ? 1 : 0};
}

/// `a * b + c * d` over `e * f`, or `approximation` where its terms outgrow 128 bits.
Outcome fraction(Int128 a, Int128 b, Int128 c, Int128 d, Int128 e, Int128 f, double approximation)
{
    Int128 left = 0, right = 0, top = 0, bottom = 0;
    if (__builtin_mul_overflow(a, b, &left) || __builtin_mul_overflow(c, d, &right) ||
        __builtin_add_overflow(left, right, &top) || __builtin_mul_overflow(e, f, &bottom))
        return e == 1 && f == 1 ? overflow() : Outcome(fromReal(approximation));
    Int128 divisor = bottom;
    for (Int128 rest = top; rest != 0;)
        divisor = std::exchange(rest, divisor % rest);
    if ((divisor < 0) != (bottom < 0))
        divisor = -divisor;
    if (bottom == divisor)
        return fromInteger(top / divisor);
    return Operand{top / divisor, bottom / divisor};
}

Outcome add(const Operand& a, const Operand& b, int sign = 1)
{
    const double sum = a.toDouble() + sign * b.toDouble();
    if (!a.isExact() || !b.isExact())
        return fromReal(sum);
    return fraction(a.numerator, b.denominator, sign * b.numerator, a.denominator, a.denominator, b.denominator, sum);
}

Outcome multiply(const Operand& a, const Operand& b)
{
    const double product = a.toDouble() * b.toDouble();
    if (!a.isExact() || !b.isExact())
        return fromReal(product);
    return fraction(a.numerator, b.numerator, 0, 0, a.denominator, b.denominator, product);
}

Outcome divide(const Operand& a, const Operand& b)
{
    if (!b.isTrue())
        return fail("divides by zero");
    const double quotient = a.toDouble() / b.toDouble();
    if (!a.isExact() || !b.isExact())
        return fromReal(quotient);
    return fraction(a.numerator, b.denominator, 0, 0, a.denominator, b.numerator, quotient);
}

Outcome negate(const Operand& a)
{
    return multiply(a, Operand{-1});
}

std::partial_ordering order(const Operand& a, const Operand& b)
{
    Int128 left = 0, right = 0;
    if (a.isExact() && b.isExact() && !__builtin_mul_overflow(a.numerator, b.denominator, &left) &&
        !__builtin_mul_overflow(b.numerator, a.denominator, &right))
        return left <=> right;
    return a.toDouble() <=> b.toDouble();
}

Result<Int128> wholeOf(const Operand& a)
{
    const auto whole = a.isExact() ? std::optional(a.numerator) : Number(a.real).toWhole();
    if (a.denominator > 1 || !whole)
        return fail("needs whole numbers");
    return CLYDE_TRY(fromInteger(*whole)).numerator;
}

Outcome roundDown(const Operand& a)
{
    if (a.isExact())
        return fromInteger(a.numerator / a.denominator - (a.numerator % a.denominator < 0 ? 1 : 0));
    return fromInteger(CLYDE_TRY(wholeOf(fromReal(std::floor(a.real)))));
}

Outcome roundUpward(const Operand& a)
{
    if (!a.isExact())
        return roundDown(fromReal(std::ceil(a.real)));
    return fromInteger(a.numerator / a.denominator + (a.numerator % a.denominator > 0 ? 1 : 0));
}

Outcome roundNearest(const Operand& a)
{
    if (!a.isExact() || a.denominator == 1)
        return roundDown(a.isExact() ? a : fromReal(std::round(a.real)));
    const Operand half{1, 2};
    return a.numerator < 0 ? roundUpward(CLYDE_TRY(add(a, half, -1))) : roundDown(CLYDE_TRY(add(a, half)));
}

template <Outcome (*Round)(const Operand&)>
Outcome toMultiple(Operands x)
{
    return multiply(CLYDE_TRY(Round(CLYDE_TRY(divide(x[0], x[1])))), x[1]);
}

template <typename Combine>
Outcome bitwise(Operands x)
{
    const Int128 left = CLYDE_TRY(wholeOf(x[0]));
    return fromInteger(Combine()(left, CLYDE_TRY(wholeOf(x[1]))));
}

Outcome complement(Operands x)
{
    const Int128 value = CLYDE_TRY(wholeOf(x[0]));
    return fromInteger(value > INT64_MAX ? UINT64_MAX - value : ~value);
}

Outcome remainderOf(Operands x)
{
    if (!x[1].isTrue())
        return fail("divides by zero");
    return bitwise<std::modulus<>>(x);
}

template <bool Left>
Outcome shift(Operands x)
{
    const Int128 value = CLYDE_TRY(wholeOf(x[0]));
    const Int128 places = CLYDE_TRY(wholeOf(x[1]));
    if (places < 0 || places > 63)
        return fail("overflows: a shift is by 0 to 63 places");
    return fromInteger(Left ? value * (Int128(1) << places) : value >> places);
}

Outcome power(Operands x)
{
    constexpr int longestExactPower = 128;
    if (!x[0].isExact() || x[1].denominator != 1 || x[1].numerator < 0 || x[1].numerator > longestExactPower)
        return fromReal(std::pow(x[0].toDouble(), x[1].toDouble()));
    Operand result{1};
    for (Int128 i = 0; i < x[1].numerator; ++i)
        result = CLYDE_TRY(multiply(result, x[0]));
    return result;
}

Outcome smaller(const Operand& a, const Operand& b)
{
    return std::is_lt(order(b, a)) ? b : a;
}

Outcome larger(const Operand& a, const Operand& b)
{
    return std::is_gt(order(b, a)) ? b : a;
}

template <bool (*Test)(std::partial_ordering) noexcept>
Outcome comparison(Operands x)
{
    return fromTruth(Test(order(x[0], x[1])));
}

template <double (*Function)(double)>
Outcome realFunction(Operands x)
{
    return fromReal(Function(x[0].toDouble()));
}

std::string describeOperation(const Operation& operation, std::span<const Operand> operands)
{
    std::vector<std::string> texts;
    for (const Operand& operand : operands)
        texts.push_back((operand.denominator == 1 ? Number(operand.numerator) : operand.toDouble()).toString());
    if (operation.precedence > 0)
        return fmt::format("{} {} {}", texts[0], operation.name, texts[1]);
    return fmt::format("{}({})", operation.name, fmt::join(texts, ", "));
}

} // namespace

Operand Operand::of(const Number& number)
{
    return number.isInteger() ? Operand{*number.toWhole()} : fromReal(number.toDouble());
}

double Operand::toDouble() const
{
    return isExact() ? static_cast<double>(numerator) / static_cast<double>(denominator) : real;
}

Result<Number> Operand::toNumber() const
{
    if (denominator == 1)
        return Number(numerator);
    const Number approximation = toDouble();
    if (isExact() && approximation.toWhole())
        return fail("{} / {} is not a whole number, and is too large to keep its fraction; use floor() or ceil()",
                    numerator, denominator);
    return approximation;
}

std::span<const Operation> unaryOperators()
{
    static constexpr Operation table[] = {
        {"-", 1, [](Operands x) { return negate(x[0]); }},
        {"+", 1, [](Operands x) { return Outcome(x[0]); }},
        {"!", 1, [](Operands x) { return fromTruth(!x[0].isTrue()); }},
        {"~", 1, complement},
    };
    return table;
}

std::span<const Operation> binaryOperators()
{
    static constexpr Operation table[] = {
        {"||", 2, nullptr, 1},
        {"&&", 2, nullptr, 2},
        {"==", 2, comparison<std::is_eq>, 6},
        {"!=", 2, comparison<std::is_neq>, 6},
        {"<=", 2, comparison<std::is_lteq>, 7},
        {">=", 2, comparison<std::is_gteq>, 7},
        {"<<", 2, shift<true>, 8},
        {">>", 2, shift<false>, 8},
        {"|", 2, bitwise<std::bit_or<>>, 3},
        {"^", 2, bitwise<std::bit_xor<>>, 4},
        {"&", 2, bitwise<std::bit_and<>>, 5},
        {"<", 2, comparison<std::is_lt>, 7},
        {">", 2, comparison<std::is_gt>, 7},
        {"+", 2, [](Operands x) { return add(x[0], x[1]); }, 9},
        {"-", 2, [](Operands x) { return add(x[0], x[1], -1); }, 9},
        {"*", 2, [](Operands x) { return multiply(x[0], x[1]); }, 10},
        {"/", 2, [](Operands x) { return divide(x[0], x[1]); }, 10},
        {"%", 2, remainderOf, 10},
    };
    return table;
}

std::span<const Operation> functions()
{
    static constexpr Operation table[] = {
        {"ceil", 1, [](Operands x) { return roundUpward(x[0]); }},
        {"floor", 1, [](Operands x) { return roundDown(x[0]); }},
        {"round", 1, [](Operands x) { return roundNearest(x[0]); }},
        {"trunc", 1, [](Operands x) { return x[0].toDouble() < 0 ? roundUpward(x[0]) : roundDown(x[0]); }},
        {"round_up", 2, toMultiple<roundUpward>},
        {"round_down", 2, toMultiple<roundDown>},
        {"min", 2, [](Operands x) { return smaller(x[0], x[1]); }},
        {"max", 2, [](Operands x) { return larger(x[0], x[1]); }},
        {"clamp", 3, [](Operands x) { return smaller(*larger(x[0], x[1]), x[2]); }},
        {"abs", 1, [](Operands x) { return x[0].toDouble() < 0 ? negate(x[0]) : x[0]; }},
        {"pow", 2, power},
        {"sqrt", 1, realFunction<std::sqrt>},
        {"exp", 1, realFunction<std::exp>},
        {"exp2", 1, realFunction<std::exp2>},
        {"log", 1, realFunction<std::log>},
        {"log2", 1, realFunction<std::log2>},
        {"log10", 1, realFunction<std::log10>},
        {"sin", 1, realFunction<std::sin>},
        {"cos", 1, realFunction<std::cos>},
        {"tan", 1, realFunction<std::tan>},
        {"atan", 1, realFunction<std::atan>},
    };
    return table;
}

Result<Operand> applyOperation(const Operation& operation, const Operand* operands)
{
    const std::span given(operands, operation.arity);
    const auto isFinite = [](const Operand& operand) { return std::isfinite(operand.real); };
    Outcome outcome = operation.apply(operands);
    if (outcome && !isFinite(*outcome) && std::ranges::all_of(given, isFinite))
        outcome = fail("has no finite value");
    if (!outcome)
        return fail("{} {}", describeOperation(operation, given), outcome.error().message);
    return outcome;
}

} // namespace clyde
