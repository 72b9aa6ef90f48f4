#include "draft/scan.h"

#include <algorithm>
#include <cmath>

namespace clyde::drafting {
namespace {

void noteIds(BodyScan& scan, const KernelBody& body)
{
    using Op = KernelBody::Node::Op;
    std::set<Op> asked;
    for (const KernelBody::NodeId id : body.idsAsked) {
        const KernelBody::Node& node = body.nodes[id];
        const bool spansGroups = node.op == Op::GlobalId || node.op == Op::GroupId;
        const bool spansItems = node.op == Op::GlobalId || node.op == Op::LocalId || node.op == Op::SubGroupId ||
                                node.op == Op::SubGroupLane;
        scan.axes[node.value].spansGroups |= spansGroups;
        scan.axes[node.value].spansItems |= spansItems;
        scan.axes[node.value].hasGlobalId |= node.op == Op::GlobalId;
        scan.usesGroups |= node.op != Op::GlobalId && node.op != Op::GlobalSize;
        if (spansGroups || spansItems)
            scan.dimensions = std::max<std::size_t>(scan.dimensions, node.value + 1);
        asked.insert(node.op);
    }
    scan.usesGroups |= body.hasBarrier;
    if (asked.contains(Op::SubGroupLane) && !asked.contains(Op::SubGroupId))
        scan.groupSize = body.subGroupSize;
}

void noteStrides(MemoryUse& use, const Polynomial& index, const BodyRanges& ranges)
{
    for (const std::string& symbol : index.symbols()) {
        const auto line = BodyRanges::isVariable(symbol) ? std::nullopt : index.lineIn(symbol);
        if (line && line->slope.isConstant())
            use.shifts.insert(symbol);
        if (!line || BodyRanges::isUniform(line->slope))
            continue;
        Stride stride{symbol, INFINITY, 0, line->slope.terms().size()};
        for (const auto& [powers, coefficient] : line->slope.terms())
            stride.unit = std::min(stride.unit, std::fabs(coefficient));
        for (const std::string& other : line->slope.symbols())
            if (BodyRanges::isVariable(other))
                stride.slowness = std::max(stride.slowness, ranges.slownessOf(other));
        use.strides.push_back(stride);
    }
    std::ranges::stable_sort(use.strides, {},
                             [](const Stride& stride) { return std::pair(-int(stride.reach), stride.slowness); });
}

/// In its first pass.
Polynomial withoutPasses(Polynomial value, const BodyRanges& ranges)
{
    for (const std::string& pass : ranges.passesIn(value))
        value = value.lineIn(pass).value_or(Polynomial::Line{0, value}).rest;
    return value;
}

void noteAccess(BodyScan& scan, const KernelBody::Access& access, BodyRanges& ranges, const Supposition& supposition)
{
    const BodyRanges::Guards guards = ranges.guardsOf(access.guard);
    if (std::ranges::any_of(guards,
                            [](const Polynomial& room) { return room.isConstant() && room.constantTerm() < 0; }))
        return;
    MemoryUse& use = scan.accesses.emplace_back(MemoryUse{access.parameter, access.kind});
    const auto size = supposition.elementSizes.find(access.parameter);
    const double perByte = size == supposition.elementSizes.end() ? 1 : 1 / size->second;
    if (const BodyRanges::Bound offset = ranges.valueOf(access.offset)) {
        noteStrides(use, *offset * perByte, ranges);
        for (std::size_t axis = 0; axis < scan.axes.size(); ++axis)
            scan.axes[axis].hasGlobalId |= ranges.joinsIds(*offset, axis);
        if (const BodyRanges::Bound last = ranges.greatest(*offset, guards)) {
            use.roughHigh = ((*last + double(access.size - 1)) * perByte).floored(supposition.values);
            use.high = use.roughHigh.uses(unknownSymbol) ? std::nullopt : std::optional(use.roughHigh);
        }
    }
    std::set<std::string> passes;
    for (const Polynomial& guard : guards)
        std::ranges::copy(ranges.passesIn(guard), std::inserter(passes, passes.end()));
    for (const std::string& pass : passes)
        use.passes =
            use.passes *
            (ranges.greatest(Polynomial::symbol(pass), guards).value_or(0) + 1).leadingTerm(supposition.values);
}

void noteComparison(BodyScan& scan, const Polynomial& index, const Polynomial& limit, BodyRanges& ranges)
{
    for (const std::string& symbol : limit.symbols())
        scan.compared.insert(symbol);
    if (!BodyRanges::isUniform(limit))
        return;
    const Polynomial first = withoutPasses(index, ranges);
    if (first != index && first == 0 - limit && !limit.isConstant())
        std::ranges::copy(limit.symbols(), std::inserter(scan.radii, scan.radii.end()));
    if (const BodyRanges::Bound high = ranges.greatest(first, {}); high && !high->uses(unknownSymbol))
        scan.comparisons.push_back({*high, limit});
}

} // namespace

bool MemoryUse::isStridedBy(const std::string& symbol) const
{
    return std::ranges::count(strides, symbol, &Stride::symbol) > 0;
}

bool BodyScan::spansGroups() const
{
    return std::ranges::any_of(axes, &AxisUse::spansGroups);
}

BodyScan scanKernel(const KernelBody* body, const Supposition& supposition)
{
    if (body == nullptr)
        return {.dimensions = 1, .axes = {AxisUse{true, true, true}}};
    BodyScan scan{.prints = body->prints, .imageTypes = body->imageTypes};
    BodyRanges ranges(*body, supposition);
    noteIds(scan, *body);
    for (const auto& [leftNode, rightNode] : body->comparisons) {
        const BodyRanges::Bound left = ranges.valueOf(leftNode);
        const BodyRanges::Bound right = ranges.valueOf(rightNode);
        if (left && right) {
            noteComparison(scan, *left, *right, ranges);
            noteComparison(scan, *right, *left, ranges);
        }
    }
    for (const KernelBody::Subscript& subscript : body->localSubscripts)
        if (const BodyRanges::Bound index = ranges.valueOf(subscript.index))
            if (const BodyRanges::Bound high = ranges.greatest(*index, ranges.guardsOf(subscript.guard)))
                scan.localSubscripts.push_back({high->floored(supposition.values), double(subscript.extent)});
    for (const KernelBody::Access& access : body->accesses)
        noteAccess(scan, access, ranges, supposition);
    return scan;
}

} // namespace clyde::drafting
