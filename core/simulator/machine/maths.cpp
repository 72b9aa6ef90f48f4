#include "simulator/machine/maths.h"

#include <CL/cl_half.h>

#include <bit>
#include <climits>
#include <cmath>
#include <map>
#include <numbers>

namespace clyde::sim {
namespace {

constexpr long double pi = std::numbers::pi_v<long double>;
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

// Reducing the argument exactly keeps these accurate near their zeros.

long double sinPi(double x)
{
    const double turn = std::remainder(x, 2);
    const double folded = std::fabs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn;
    return folded == 0 ? std::copysign(0, x) : std::sin(pi * folded);
}

long double cosPi(double x)
{
    return std::sin(pi * (0.5L - std::fabs(std::remainder(x, 2))));
}

double powerOfPositive(double x, double y)
{
    const bool isUndefined =
        x < 0 || std::isnan(x) || std::isnan(y) || (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
    return isUndefined ? notANumber : std::pow(std::fabs(x), y);
}

double root(double x, double n)
{
    const bool isOdd = std::fmod(n, 2) != 0;
    if (n == 0 || (x < 0 && !isOdd))
        return notANumber;
    const auto size = double(std::pow(static_cast<long double>(std::fabs(x)), 1 / static_cast<long double>(n)));
    return isOdd ? std::copysign(size, x) : size;
}

/// Its lowest seven bits, with its sign. The C library gives only three.
double quotientOfRemainder(double x, double y)
{
    const long double divisor = std::fabs(y);
    const long double part = std::fmod(static_cast<long double>(std::fabs(x)), 128 * divisor);
    const long double quotient = std::nearbyint((part - std::remainder(part, divisor)) / divisor);
    return std::isnan(quotient) ? 0 : double(std::fmod(quotient, 128)) * (std::signbit(x) != std::signbit(y) ? -1 : 1);
}

std::pair<double, int> logGamma(double x)
{
    int sign = 0;
    const double value = lgamma_r(x, &sign);
    return {value, x <= 0 && x == std::floor(x) ? 0 : sign};
}

std::pair<double, int> splitExponent(double x)
{
    int exponent = 0;
    const double fraction = std::frexp(x, &exponent);
    return {fraction, std::isfinite(x) ? exponent : 0};
}

template <typename Real>
Real roundDirected(long double exact, Rounding rounding)
{
    const auto nearest = Real(exact);
    const bool goesUp = rounding == Rounding::Up || (rounding == Rounding::ToZero && exact < 0);
    if (rounding == Rounding::ToNearest || !(goesUp ? nearest < exact : nearest > exact))
        return nearest;
    return std::nextafter(nearest, Real(goesUp ? infinity : -infinity));
}

} // namespace

// clang-format off
#define CLYDE_MATHS(name, ...) {name, []([[maybe_unused]] double x, [[maybe_unused]] double y) { return double(__VA_ARGS__); }}
#define CLYDE_UNARY(name) CLYDE_MATHS(#name, ::name(x))
#define CLYDE_BINARY(name) CLYDE_MATHS(#name, ::name(x, y))

MathsFunction findMathsFunction(std::string_view name)
{
    static const std::map<std::string_view, MathsFunction> functions{
        CLYDE_UNARY(acos), CLYDE_UNARY(acosh), CLYDE_UNARY(asin), CLYDE_UNARY(asinh), CLYDE_UNARY(atan),
        CLYDE_UNARY(atanh), CLYDE_UNARY(cos), CLYDE_UNARY(cosh), CLYDE_UNARY(erf), CLYDE_UNARY(erfc), CLYDE_UNARY(exp),
        CLYDE_UNARY(exp2), CLYDE_UNARY(exp10), CLYDE_UNARY(expm1), CLYDE_UNARY(log), CLYDE_UNARY(log2),
        CLYDE_UNARY(log10), CLYDE_UNARY(log1p), CLYDE_UNARY(logb), CLYDE_UNARY(sin), CLYDE_UNARY(sinh),
        CLYDE_UNARY(tan), CLYDE_UNARY(tanh), CLYDE_UNARY(tgamma),
        CLYDE_BINARY(atan2), CLYDE_BINARY(fdim), CLYDE_BINARY(fmod), CLYDE_BINARY(hypot), CLYDE_BINARY(pow),
        CLYDE_BINARY(remainder),
        CLYDE_MATHS("acospi", std::acos(x) / pi),
        CLYDE_MATHS("asinpi", std::asin(x) / pi),
        CLYDE_MATHS("atanpi", std::atan(x) / pi),
        CLYDE_MATHS("atan2pi", std::atan2(x, y) / pi),
        CLYDE_MATHS("cbrt", cbrtl(x)), // in double, the C library is further off than OpenCL allows
        CLYDE_MATHS("cospi", cosPi(x)),
        CLYDE_MATHS("sinpi", sinPi(x)),
        CLYDE_MATHS("tanpi", sinPi(x) / cosPi(x)),
        CLYDE_MATHS("ilogb", std::isnan(x) ? INT_MAX : std::ilogb(x)),
        CLYDE_MATHS("ldexp", std::ldexp(x, int(y))),
        CLYDE_MATHS("maxmag", std::isnan(y) || std::pair(std::fabs(x), x) > std::pair(std::fabs(y), y) ? x : y),
        CLYDE_MATHS("minmag", std::isnan(y) || std::pair(std::fabs(x), x) < std::pair(std::fabs(y), y) ? x : y),
        CLYDE_MATHS("pown", std::pow(x, y)),
        CLYDE_MATHS("powr", powerOfPositive(x, y)),
        CLYDE_MATHS("rootn", root(x, y)),
        CLYDE_MATHS("lgamma", logGamma(x).first),
        CLYDE_MATHS("lgamma_r", logGamma(x).first),
        CLYDE_MATHS("lgamma_r.second", logGamma(x).second),
        CLYDE_MATHS("frexp", splitExponent(x).first),
        CLYDE_MATHS("frexp.second", splitExponent(x).second),
        CLYDE_MATHS("modf", std::copysign(std::isinf(x) ? 0 : x - std::trunc(x), x)),
        CLYDE_MATHS("modf.second", std::trunc(x)),
        CLYDE_MATHS("remquo", std::remainder(x, y)),
        CLYDE_MATHS("remquo.second", quotientOfRemainder(x, y)),
        CLYDE_MATHS("sincos", std::sin(x)),
        CLYDE_MATHS("sincos.second", std::cos(x)),
    };
    // clang-format on
    const auto found = functions.find(name);
    return found == functions.end() ? nullptr : found->second;
}

#undef CLYDE_BINARY
#undef CLYDE_UNARY
#undef CLYDE_MATHS

double roundToFloating(std::uint64_t bits, Scalar from, Scalar to, Rounding rounding)
{
    const long double exact = from == Scalar::Double ? std::bit_cast<double>(bits)
                              : from == Scalar::Long ? static_cast<long double>(std::int64_t(bits))
                                                     : static_cast<long double>(bits);
    if (to == Scalar::Float)
        return roundDirected<float>(exact, rounding);
    const auto rounded = roundDirected<double>(exact, rounding);
    return to == Scalar::Half ? cl_half_to_float(cl_half_from_double(rounded, cl_half_rounding_mode(rounding)))
                              : rounded;
}

} // namespace clyde::sim
