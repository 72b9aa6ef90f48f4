#pragma once

#include "device/kernel_body.h"
#include "draft/polynomial.h"

#include <array>

namespace clyde::drafting {

/// Stands for the greatest of an integer of which nothing is known.
constexpr const char* unknownSymbol = "?";

/// The launch and the arguments to suppose.
struct Supposition {
    Values values;
    std::array<Polynomial, 3> global;
    std::array<Polynomial, 3> local;
    /// Integer arguments, by parameter and by byte offset within it.
    std::map<std::pair<std::size_t, std::uint64_t>, Polynomial> scalars;
    std::map<std::size_t, Polynomial> dataLimits; ///< the greatest value in each parameter that points to integers
    std::map<std::size_t, double> elementSizes;   ///< bytes, for each pointer whose type is known
};

/// A kernel's integers as polynomials in its arguments and in variables: ids, passes of loops, and values that are
/// known only by their bounds. Where two bounds compete, the supposed values decide, so a result is an estimate.
class BodyRanges {
public:
    using NodeId = KernelBody::NodeId;
    using Bound = std::optional<Polynomial>;
    /// Values that are not negative.
    using Guards = std::vector<Polynomial>;

    BodyRanges(const KernelBody& body, const Supposition& supposition);

    Bound valueOf(NodeId node);
    Guards guardsOf(NodeId guard);
    /// Over all work-items and passes. It has no variables.
    Bound greatest(const Polynomial& value, const Guards& guards);

    static bool isVariable(const std::string& symbol) { return symbol.starts_with('#'); }
    static bool isUniform(const Polynomial& value);
    /// Whether a value holds the position of a work-item in the launch, as its group and its place there give it.
    bool joinsIds(const Polynomial& value, std::size_t axis) const;
    /// The variables that count the passes of loops.
    std::vector<std::string> passesIn(const Polynomial& value) const;
    /// Low for what changes quickly from one access to the next: 0 for passes, and then 1 + the axis of an id.
    int slownessOf(const std::string& variable) const { return m_variables.at(variable).slowness; }

private:
    struct Variable {
        std::vector<Polynomial> floors; ///< each of these holds, and may use earlier variables
        std::vector<Polynomial> ceilings;
        int slowness = 0;
        bool isPass = false;
    };

    Polynomial addVariable(Variable variable, const Polynomial& source = {});
    Bound eliminate(const Polynomial& value, const Guards& guards, std::size_t& stepsLeft) const;
    Bound compute(NodeId id);
    Bound combine(KernelBody::Node::Op op, const Bound& a, const Bound& b);
    Bound either(const KernelBody::Node& node);
    Bound carried(NodeId id);
    double numberOf(const Polynomial& value) const { return value.valueAt(m_supposition.values); }

    const KernelBody& m_body;
    Supposition m_supposition;
    std::map<std::string, Variable> m_variables; ///< their names sort in the order of their making
    std::array<Polynomial, 3> m_groupIds;
    std::array<Polynomial, 3> m_localIds;
    std::map<std::int64_t, Polynomial> m_passes; ///< by loop
    std::map<NodeId, Bound> m_known;
    std::vector<NodeId> m_knownInOrder;
    std::size_t m_work = 0;
    int m_depth = 0;
};

} // namespace clyde::drafting
