#include "draft/local_arrays.h"

#include "draft/body_ranges.h"

namespace clyde {
namespace {

/// For each of the body's subscripts.
std::vector<bool> findOverruns(const KernelBody& body, const Sizes& local)
{
    using namespace drafting;
    constexpr double someGroups = 8;
    Supposition supposition;
    for (std::size_t axis = 0; axis < supposition.local.size(); ++axis) {
        supposition.local[axis] = axis < local.size() ? double(local[axis]) : 1;
        supposition.global[axis] = supposition.local[axis] * someGroups;
    }
    BodyRanges ranges(body, supposition);
    std::vector<bool> overruns;
    for (const KernelBody::Subscript& subscript : body.localSubscripts) {
        const BodyRanges::Bound index = ranges.valueOf(subscript.index);
        const BodyRanges::Bound high = index ? ranges.greatest(*index, ranges.guardsOf(subscript.guard)) : index;
        overruns.push_back(high && high->isConstant() && high->constantTerm() >= double(subscript.extent));
    }
    return overruns;
}

} // namespace

bool overrunsLocalArrays(const KernelBody& body, const Sizes& local, const Sizes& usual)
{
    const std::vector<bool> overruns = findOverruns(body, local);
    if (std::ranges::count(overruns, true) == 0)
        return false;
    const std::vector<bool> usually = findOverruns(body, usual);
    const std::vector<bool> alone = findOverruns(body, {});
    for (std::size_t index = 0; index < overruns.size(); ++index)
        if (overruns[index] && !usually[index] && !alone[index])
            return true;
    return false;
}

} // namespace clyde
