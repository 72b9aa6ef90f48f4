#include "simulator/machine/operations.h"

#include <CL/cl_half.h>

#include <bit>
#include <cmath>

namespace clyde::sim {
namespace {

template <typename Real>
Real combineReals(Operation operation, Real first, Real second)
{
    switch (operation) {
    case Operation::Add:
        return first + second;
    case Operation::Subtract:
        return first - second;
    case Operation::Multiply:
        return first * second;
    case Operation::Min:
        return std::fmin(first, second);
    case Operation::Max:
        return std::fmax(first, second);
    default:
        return second;
    }
}

std::uint64_t combineIntegers(Operation operation, Scalar scalar, std::uint64_t first, std::uint64_t second)
{
    const auto isLess = [scalar](std::uint64_t one, std::uint64_t other) {
        const std::size_t unused = 64 - 8 * sizeOf(scalar);
        return integerLimits(scalar).first < 0 ? std::int64_t(one << unused) < std::int64_t(other << unused)
                                               : one << unused < other << unused;
    };
    switch (operation) {
    case Operation::Add:
        return first + second;
    case Operation::Subtract:
        return first - second;
    case Operation::Multiply:
        return first * second;
    case Operation::Min:
        return std::min(first, second, isLess);
    case Operation::Max:
        return std::max(first, second, isLess);
    case Operation::And:
        return first & second;
    case Operation::Or:
        return first | second;
    case Operation::Xor:
        return first ^ second;
    default:
        return second;
    }
}

} // namespace

std::uint64_t combine(Operation operation, Scalar scalar, std::uint64_t first, std::uint64_t second)
{
    const auto asFloat = [](std::uint64_t bits) { return std::bit_cast<float>(std::uint32_t(bits)); };
    switch (scalar) {
    case Scalar::Half:
        return cl_half_from_double(
            combineReals<double>(operation, cl_half_to_float(cl_half(first)), cl_half_to_float(cl_half(second))),
            CL_HALF_RTE);
    case Scalar::Float:
        return std::bit_cast<std::uint32_t>(combineReals(operation, asFloat(first), asFloat(second)));
    case Scalar::Double:
        return std::bit_cast<std::uint64_t>(
            combineReals(operation, std::bit_cast<double>(first), std::bit_cast<double>(second)));
    default:
        return combineIntegers(operation, scalar, first, second);
    }
}

} // namespace clyde::sim
