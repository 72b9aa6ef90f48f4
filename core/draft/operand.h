#pragma once

#include "draft/polynomial.h"

#include <optional>
#include <string_view>

namespace clyde::drafting {

/// The least and greatest value of an integer, where they are known.
struct Range {
    std::optional<Polynomial> low;
    std::optional<Polynomial> high;

    static Range of(const Polynomial& value) { return {value, value}; }
    bool isPoint() const { return low && low == high; }
};

/// Bounds that a condition puts on a variable.
struct Fact {
    std::string variable;
    Range bounds;
};

struct Pointer {
    std::optional<std::size_t> parameter; ///< absent for an array that the kernel declares in local memory
    double step = 1;                      ///< the parameter's elements in one of the pointer's
    std::vector<double> extents;          ///< of such an array
};

/// What is known of an expression's value, over all work-items.
struct Operand {
    Range range; ///< of a pointer, its offset in the parameter's elements
    std::optional<Pointer> pointer;
    std::vector<Range> components;    ///< of a vector
    std::vector<std::string> strides; ///< the symbols that an index was multiplied by, in order

    std::string variable; ///< where the value is this variable plus `shift`
    Polynomial shift;
    std::optional<std::size_t> access; ///< where it is an element of a parameter: an index into BodyScan::accesses

    std::vector<Fact> ifTrue;
    std::vector<Fact> ifFalse;
    std::optional<bool> truth; ///< where a condition is the same for all
};

/// C's operators on operands. Bounds are compared by their values at `values`.
class Arithmetic {
public:
    explicit Arithmetic(const Values& values) : m_values(values) {}

    Operand apply(std::string_view op, const Operand& a, const Operand& b) const;
    static Operand negated(Operand condition);
    Operand minimum(const Operand& a, const Operand& b) const;
    Operand maximum(const Operand& a, const Operand& b) const;
    /// A value that is one or the other.
    Operand either(const Operand& a, const Operand& b) const;
    Range narrowed(const Range& range, const Range& bounds) const;

private:
    using Bound = std::optional<Polynomial>;

    /// The lesser or greater bound. An unknown one gives way if `mustHoldBoth` is false, and wins otherwise.
    Bound lesser(const Bound& a, const Bound& b, bool mustHoldBoth) const;
    Bound greater(const Bound& a, const Bound& b, bool mustHoldBoth) const;
    Bound product(const Bound& a, const Bound& b) const;

    Operand sum(const Operand& a, const Operand& b) const;
    Operand product(const Operand& a, const Operand& b) const;
    Operand quotient(const Operand& a, const Range& divisor) const;
    Operand less(const Operand& a, const Operand& b, double margin) const;
    static Operand equal(const Operand& a, const Operand& b);
    static Operand both(const Operand& a, const Operand& b);

    const Values& m_values;
};

} // namespace clyde::drafting
