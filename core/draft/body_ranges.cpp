#include "draft/body_ranges.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clyde::drafting {
namespace {

// Past these, a value is a hash and no index.
constexpr std::size_t maxTerms = 48;
constexpr double maxMagnitude = 0x1p60;
constexpr int maxValueDepth = 200;
constexpr std::size_t maxRangeWork = 20'000;
constexpr std::size_t maxStepsForBound = 200;
constexpr std::size_t maxGuards = 24;

std::string newestVariableIn(const Polynomial& value)
{
    std::string newest;
    for (const std::string& symbol : value.symbols())
        newest = BodyRanges::isVariable(symbol) ? std::max(newest, symbol) : newest;
    return newest;
}

} // namespace

BodyRanges::BodyRanges(const KernelBody& body, const Supposition& supposition)
    : m_body(body), m_supposition(supposition)
{
    m_supposition.values[unknownSymbol] = 0x1p28;
    for (int axis = 0; axis < 3; ++axis)
        m_groupIds[axis] =
            addVariable({{0}, {supposition.global[axis] * supposition.local[axis].inverse() - 1}, axis + 1});
    for (int axis = 0; axis < 3; ++axis)
        m_localIds[axis] =
            supposition.local[axis] == 1 ? 0 : addVariable({{0}, {supposition.local[axis] - 1}, axis + 1});
}

bool BodyRanges::isUniform(const Polynomial& value)
{
    return newestVariableIn(value).empty();
}

bool BodyRanges::joinsIds(const Polynomial& value, std::size_t axis) const
{
    const auto byGroup = value.lineIn(m_groupIds[axis].asSymbol());
    const auto byItem = value.lineIn(m_localIds[axis].asSymbol());
    return byGroup && byItem && byItem->slope != 0 && byGroup->slope == byItem->slope * m_supposition.local[axis];
}

std::vector<std::string> BodyRanges::passesIn(const Polynomial& value) const
{
    std::vector<std::string> passes = value.symbols();
    std::erase_if(passes,
                  [this](const std::string& symbol) { return !isVariable(symbol) || !m_variables.at(symbol).isPass; });
    return passes;
}

Polynomial BodyRanges::addVariable(Variable variable, const Polynomial& source)
{
    for (const std::string& symbol : source.symbols())
        if (isVariable(symbol))
            variable.slowness = std::max(variable.slowness, slownessOf(symbol));
    const std::string name = fmt::format("#{:06}", m_variables.size());
    m_variables[name] = std::move(variable);
    return Polynomial::symbol(name);
}

BodyRanges::Bound BodyRanges::valueOf(NodeId node)
{
    if (node == 0)
        return addVariable({{0}, {Polynomial::symbol(unknownSymbol)}});
    if (const auto known = m_known.find(node); known != m_known.end())
        return known->second;
    if (m_depth > maxValueDepth || ++m_work > maxRangeWork)
        return std::nullopt;
    ++m_depth;
    Bound value = compute(node);
    if (!value)
        value = valueOf(0);
    --m_depth;
    if (value && (value->terms().size() > maxTerms || !(std::fabs(numberOf(*value)) < maxMagnitude)))
        value = valueOf(0);
    m_knownInOrder.push_back(node);
    return m_known[node] = value;
}

BodyRanges::Guards BodyRanges::guardsOf(NodeId guard)
{
    Guards guards;
    for (; guard != 0 && guards.size() < maxGuards; guard = m_body.nodes[guard].operands[1])
        if (const Bound room = valueOf(m_body.nodes[guard].operands[0]))
            guards.push_back(*room);
    return guards;
}

BodyRanges::Bound BodyRanges::compute(NodeId id)
{
    using Op = KernelBody::Node::Op;
    const KernelBody::Node& node = m_body.nodes[id];
    const auto axis = std::size_t(node.value);
    switch (node.op) {
    case Op::Constant:
        return double(node.value);
    case Op::Argument: {
        const Bound offset = valueOf(node.operands[0]);
        const auto found = offset && offset->isConstant()
                               ? m_supposition.scalars.find({node.value, offset->constantTerm()})
                               : m_supposition.scalars.end();
        return found == m_supposition.scalars.end() ? std::nullopt : Bound(found->second);
    }
    case Op::Loaded: {
        const auto limit = m_supposition.dataLimits.find(node.value);
        return limit == m_supposition.dataLimits.end()
                   ? std::nullopt
                   : Bound(addVariable({{0}, {limit->second}}, valueOf(node.operands[0]).value_or(0)));
    }
    case Op::GlobalId:
        return m_groupIds[axis] * m_supposition.local[axis] + m_localIds[axis];
    case Op::LocalId:
        return m_localIds[axis];
    case Op::GroupId:
        return m_groupIds[axis];
    case Op::GlobalSize:
        return m_supposition.global[axis];
    case Op::LocalSize:
        return m_supposition.local[axis];
    case Op::GroupCount:
        return m_supposition.global[axis] * m_supposition.local[axis].inverse();
    case Op::SubGroupId:
    case Op::SubGroupLane:
        return combine(node.op == Op::SubGroupId ? Op::Divide : Op::Remainder, m_localIds[0],
                       double(m_body.subGroupSize));
    case Op::PowerOfTwo: {
        const Bound exponent = valueOf(node.operands[0]);
        return exponent && isUniform(*exponent) ? Bound(std::exp2(std::fmod(std::floor(numberOf(*exponent)), 64)))
                                                : std::nullopt;
    }
    case Op::Either:
        return either(node);
    case Op::Carried:
        return carried(id);
    case Op::Unknown:
    case Op::Guard:
        return std::nullopt;
    default:
        return combine(node.op, valueOf(node.operands[0]), valueOf(node.operands[1]));
    }
}

BodyRanges::Bound BodyRanges::combine(KernelBody::Node::Op op, const Bound& a, const Bound& b)
{
    using Op = KernelBody::Node::Op;
    if (op == Op::Least && a && b && isUniform(*a - *b))
        return numberOf(*a - *b) < 0 ? a : b;
    if (op == Op::Remainder && a && b && a->isConstant() && b->isConstant() && numberOf(*b) > 0)
        return std::fmod(numberOf(*a), numberOf(*b));
    if (op == Op::Least || op == Op::Remainder) {
        Variable bounded{{0}};
        for (const Bound& ceiling : {b ? Bound(*b - (op == Op::Least ? 0 : 1)) : b, a})
            if (ceiling)
                bounded.ceilings.push_back(*ceiling);
        return addVariable(std::move(bounded), op == Op::Least ? a.value_or(0) : 0);
    }
    if (!a || !b || (op == Op::Multiply && a->terms().size() * b->terms().size() > maxTerms))
        return std::nullopt;
    if (op != Op::Divide)
        return op == Op::Add ? *a + *b : op == Op::Subtract ? *a - *b : *a * *b;
    const Polynomial divisor = b->leadingTerm(m_supposition.values);
    const Polynomial quotient = isUniform(*b) && numberOf(divisor) > 0 ? *a * divisor.inverse() : *a;
    return isUniform(*a) && isUniform(*b) ? quotient.floored(m_supposition.values) : addVariable({{0}, {quotient}}, *a);
}

BodyRanges::Bound BodyRanges::either(const KernelBody::Node& node)
{
    std::vector<std::pair<Polynomial, Guards>> choices;
    for (std::size_t choice = 0; choice < node.operands.size(); choice += 2) {
        const Bound value = valueOf(node.operands[choice]);
        if (!value)
            return std::nullopt;
        choices.emplace_back(*value, guardsOf(node.operands[choice + 1]));
    }
    // The arguments may rule a choice out.
    const auto isRuledOut = [this](const auto& choice) {
        return std::ranges::any_of(choice.second,
                                   [this](const Polynomial& room) { return isUniform(room) && numberOf(room) < 0; });
    };
    if (!std::ranges::all_of(choices, isRuledOut))
        std::erase_if(choices, isRuledOut);
    if (choices.empty())
        return std::nullopt;
    if (std::ranges::all_of(choices, [&](const auto& choice) { return choice.first == choices[0].first; }))
        return choices[0].first;
    Bound ceiling;
    Polynomial source;
    for (const auto& [value, guards] : choices) {
        const Bound high = greatest(value, guards);
        if (!high)
            return addVariable({{0}}, value);
        if (!ceiling || numberOf(*high) > numberOf(*ceiling))
            std::tie(ceiling, source) = std::tie(high, value);
    }
    Variable chosen{{0}, {*ceiling}};
    // Guards of a later use bound the greatest choice, and the others are mostly constants.
    if (std::ranges::all_of(choices, [&](const auto& choice) { return choice.first == source || choice.first == 0; }))
        chosen.ceilings.push_back(source);
    return addVariable(std::move(chosen), source);
}

BodyRanges::Bound BodyRanges::carried(NodeId id)
{
    using Op = KernelBody::Node::Op;
    const KernelBody::Node& node = m_body.nodes[id];
    const Bound first = valueOf(node.operands[0]);
    if (!first)
        return std::nullopt;
    const Polynomial present = addVariable({});
    const std::size_t knownBefore = m_knownInOrder.size();
    m_known[id] = present;
    const Bound next = valueOf(node.operands[1]);
    for (; m_knownInOrder.size() > knownBefore; m_knownInOrder.pop_back())
        m_known.erase(m_knownInOrder.back());
    m_known.erase(id);

    if (next && newestVariableIn(*next - present) < present.asSymbol()) {
        if (!m_passes.contains(node.value))
            m_passes[node.value] = addVariable({{0}, {Polynomial::symbol(unknownSymbol)}, 0, true});
        return *first + (*next - present) * m_passes[node.value];
    }
    const Op step = m_body.nodes[node.operands[1]].op;
    return addVariable(step == Op::Divide || step == Op::Subtract
                           ? Variable{{0}, {*first}}
                           : Variable{{*first}, {Polynomial::symbol(unknownSymbol)}},
                       *first);
}

BodyRanges::Bound BodyRanges::greatest(const Polynomial& value, const Guards& guards)
{
    std::size_t stepsLeft = m_work < maxRangeWork ? maxStepsForBound : 0;
    const std::size_t before = stepsLeft;
    Bound high = eliminate(value, guards, stepsLeft);
    m_work += before - stepsLeft;
    return high;
}

/// Replaces the newest variable by each of its bounds in turn, as Fourier and Motzkin do, and keeps the tightest.
BodyRanges::Bound BodyRanges::eliminate(const Polynomial& value, const Guards& guards, std::size_t& stepsLeft) const
{
    const std::string variable = newestVariableIn(value);
    if (variable.empty())
        return value;
    const std::optional<Polynomial::Line> line = value.lineIn(variable);
    if (!line || stepsLeft == 0 || value.terms().size() > maxTerms)
        return std::nullopt;
    --stepsLeft;
    const bool rises = numberOf(line->slope) > 0;

    Bound least;
    const auto attempt = [&](const Polynomial& limit, const Guards& rest) {
        const Polynomial whole = rises && isUniform(limit) ? limit.floored(m_supposition.values) : limit;
        const Bound high = eliminate(line->slope * whole + line->rest, rest, stepsLeft);
        if (high && (!least || numberOf(*high) < numberOf(*least)))
            least = high;
    };
    for (std::size_t used = 0; used < guards.size(); ++used) {
        const auto room = guards[used].uses(variable) ? guards[used].lineIn(variable) : std::nullopt;
        if (!room || room->slope.terms().size() != 1 || !isUniform(room->slope) || (numberOf(room->slope) < 0) != rises)
            continue;
        Guards rest = guards;
        rest.erase(rest.begin() + std::ptrdiff_t(used));
        attempt(room->rest * (0 - room->slope).inverse(), rest);
    }
    const Variable& known = m_variables.at(variable);
    for (const Polynomial& limit : rises ? known.ceilings : known.floors)
        attempt(limit, guards);
    return least;
}

} // namespace clyde::drafting
