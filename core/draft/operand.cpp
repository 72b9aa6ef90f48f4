#include "draft/operand.h"

#include <cmath>

namespace clyde::drafting {
namespace {

/// Past these, a value is a hash and no index.
constexpr std::size_t maxTerms = 24;
constexpr double maxMagnitude = 0x1p60;
constexpr std::size_t maxRemembered = 16;

std::optional<Polynomial> plus(const std::optional<Polynomial>& a, const std::optional<Polynomial>& b)
{
    return a && b && a->terms().size() + b->terms().size() <= maxTerms ? std::optional(*a + *b) : std::nullopt;
}

template <typename T>
std::vector<T> concatenated(std::vector<T> a, const std::vector<T>& b)
{
    if (a.size() + b.size() <= maxRemembered)
        a.insert(a.end(), b.begin(), b.end());
    return a;
}

void addFact(std::vector<Fact>& facts, const Operand& subject, const Range& bounds)
{
    if (!subject.variable.empty())
        facts.push_back(
            {subject.variable, {plus(bounds.low, 0 - subject.shift), plus(bounds.high, 0 - subject.shift)}});
}

} // namespace

Arithmetic::Bound Arithmetic::lesser(const Bound& a, const Bound& b, bool mustHoldBoth) const
{
    if (!a || !b)
        return mustHoldBoth ? std::nullopt : a ? a : b;
    return a->valueAt(m_values) < b->valueAt(m_values) ? a : b;
}

Arithmetic::Bound Arithmetic::greater(const Bound& a, const Bound& b, bool mustHoldBoth) const
{
    if (!a || !b)
        return mustHoldBoth ? std::nullopt : a ? a : b;
    return a->valueAt(m_values) > b->valueAt(m_values) ? a : b;
}

Arithmetic::Bound Arithmetic::product(const Bound& a, const Bound& b) const
{
    if (!a || !b || a->terms().size() * b->terms().size() > maxTerms)
        return std::nullopt;
    const Polynomial result = *a * *b;
    return std::fabs(result.valueAt(m_values)) < maxMagnitude ? Bound(result) : std::nullopt;
}

Range Arithmetic::narrowed(const Range& range, const Range& bounds) const
{
    return {greater(range.low, bounds.low, false), lesser(range.high, bounds.high, false)};
}

Operand Arithmetic::minimum(const Operand& a, const Operand& b) const
{
    return {{lesser(a.range.low, b.range.low, true), lesser(a.range.high, b.range.high, false)}};
}

Operand Arithmetic::maximum(const Operand& a, const Operand& b) const
{
    return {{greater(a.range.low, b.range.low, false), greater(a.range.high, b.range.high, true)}};
}

Operand Arithmetic::either(const Operand& a, const Operand& b) const
{
    Operand result = a.pointer ? a : b;
    result.range = {lesser(a.range.low, b.range.low, true), greater(a.range.high, b.range.high, true)};
    result.ifTrue = result.ifFalse = {};
    result.truth.reset();
    result.access.reset();
    result.variable.clear();
    return result;
}

Operand Arithmetic::sum(const Operand& a, const Operand& b) const
{
    if (!a.pointer && (b.pointer || (a.range.isPoint() && !b.range.isPoint())))
        return sum(b, a);
    const Operand offset = a.pointer && a.pointer->step != 1 ? product(b, Operand{Range::of(a.pointer->step)}) : b;
    Operand result{{plus(a.range.low, offset.range.low), plus(a.range.high, offset.range.high)}};
    result.pointer = b.pointer ? std::nullopt : a.pointer;
    result.strides = concatenated(a.strides, b.strides);
    if (b.range.isPoint() && !a.pointer) {
        result.variable = a.variable;
        result.shift = a.shift + *b.range.low;
    }
    return result;
}

Operand Arithmetic::product(const Operand& a, const Operand& b) const
{
    if (a.range.isPoint() && !b.range.isPoint())
        return product(b, a);
    Operand result{{product(a.range.low, b.range.low), product(a.range.high, b.range.high)}};
    if (b.range.isPoint() && b.range.low->valueAt(m_values) < 0)
        std::swap(result.range.low, result.range.high);
    const bool isStride = b.range.isPoint() && !a.range.isPoint();
    result.strides = concatenated(a.strides, isStride ? b.range.low->symbols() : b.strides);
    return result;
}

Operand Arithmetic::quotient(const Operand& a, const Range& divisor) const
{
    const auto divide = [this](const Bound& value, const Bound& by) {
        const bool divisible = by && by->terms().size() == 1 && by->valueAt(m_values) > 0;
        const Bound exact = divisible ? product(value, by->inverse()) : std::nullopt;
        return exact ? Bound(exact->floored(m_values)) : std::nullopt;
    };
    return {{divide(a.range.low, divisor.high), divide(a.range.high, divisor.low)}};
}

/// a + margin <= b
Operand Arithmetic::less(const Operand& a, const Operand& b, double margin) const
{
    Operand result{{0, 1}};
    addFact(result.ifTrue, a, {{}, plus(b.range.high, -margin)});
    addFact(result.ifTrue, b, {plus(a.range.low, margin), {}});
    addFact(result.ifFalse, a, {plus(b.range.low, 1 - margin), {}});
    addFact(result.ifFalse, b, {{}, plus(a.range.high, margin - 1)});
    if (a.range.high && b.range.low && (*b.range.low - *a.range.high).valueAt(m_values) >= margin)
        result.truth = true;
    return result;
}

Operand Arithmetic::equal(const Operand& a, const Operand& b)
{
    Operand result{{0, 1}};
    addFact(result.ifTrue, a, b.range);
    if (b.range.isPoint() && b.range.high == a.range.high)
        addFact(result.ifFalse, a, {{}, *b.range.high - 1});
    if (b.range.isPoint() && b.range.low == a.range.low)
        addFact(result.ifFalse, a, {*b.range.low + 1, {}});
    return result;
}

Operand Arithmetic::both(const Operand& a, const Operand& b)
{
    Operand result{{0, 1}};
    result.ifTrue = concatenated(a.ifTrue, b.ifTrue);
    if (a.truth == true && b.truth == true)
        result.truth = true;
    return result;
}

Operand Arithmetic::negated(Operand condition)
{
    Operand result{{0, 1}};
    result.ifTrue = std::move(condition.ifFalse);
    result.ifFalse = std::move(condition.ifTrue);
    if (condition.truth)
        result.truth = !*condition.truth;
    return result;
}

Operand Arithmetic::apply(std::string_view op, const Operand& a, const Operand& b) const
{
    if (op == "+")
        return sum(a, b);
    if (op == "-")
        return b.pointer ? Operand{} : sum(a, product(b, Operand{Range::of(-1)}));
    if (op == "*")
        return product(a, b);
    if (op == "/")
        return quotient(a, b.range);
    if (op == "%")
        return {{0, lesser(a.range.high, plus(b.range.high, -1), false)}};
    if (op == "&")
        return {{0, lesser(a.range.high, b.range.high, false)}};
    if ((op == "<<" || op == ">>") && b.range.isPoint() && b.range.low->isConstant())
        return apply(op == "<<" ? "*" : "/", a, {Range::of(std::exp2(std::fmod(b.range.low->constantTerm(), 64)))});
    if (op == "<" || op == "<=")
        return less(a, b, op == "<" ? 1 : 0);
    if (op == ">" || op == ">=")
        return negated(less(a, b, op == ">=" ? 1 : 0));
    if (op == "==" || op == "!=")
        return op == "==" ? equal(a, b) : negated(equal(a, b));
    if (op == "&&")
        return both(a, b);
    if (op == "||")
        return negated(both(negated(a), negated(b)));
    return {};
}

} // namespace clyde::drafting
