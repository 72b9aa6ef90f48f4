#pragma once

#include "draft/body_ranges.h"

#include <set>

namespace clyde::drafting {

/// A symbol that an index multiplies an id or a pass by.
struct Stride {
    std::string symbol;
    double unit = 1; ///< the elements that each 1 of it stands for
    int slowness = 0;
    std::size_t reach = 0; ///< how many terms of the index it is in
};

/// One place where the body touches a pointer parameter's memory, or writes an image.
struct MemoryUse {
    using Kind = KernelBody::Access::Kind;

    std::size_t parameter = 0;
    Kind kind = Kind::Read;
    std::optional<Polynomial> high; ///< the greatest index
    Polynomial roughHigh;           ///< the same, perhaps with unknownSymbol
    std::vector<Stride> strides;    ///< the quickest first
    std::set<std::string> shifts;   ///< symbols that are only added to it
    Polynomial passes = 1;          ///< of the loops around it

    bool isStridedBy(const std::string& symbol) const;
};

/// An index that must stay below a limit.
struct Limit {
    Polynomial index;
    Polynomial limit;
};

/// What a body asks about one axis of its launch.
struct AxisUse {
    bool spansGroups = false; ///< a global or group id
    bool hasGlobalId = false; ///< it asks for one, or works one out
    bool spansItems = false;  ///< a global or local id
};

struct BodyScan {
    std::size_t dimensions = 0; ///< 0 if it asks for no id
    std::array<AxisUse, 3> axes;
    bool usesGroups = false;                ///< asks for a local or group id or size, or meets at a barrier
    std::optional<std::uint64_t> groupSize; ///< where it takes its group for one sub-group
    bool prints = false;
    std::vector<MemoryUse> accesses; ///< in the order of the code
    std::vector<Limit> comparisons;  ///< in a loop, those of its first pass
    std::set<std::string> compared;  ///< the symbols of all comparisons
    std::set<std::string> radii;     ///< symbols that are the reach of a window: loops run from minus one to it
    std::vector<Limit> localSubscripts;
    std::map<std::size_t, std::string> imageTypes;

    bool spansGroups() const;
};

/// How a kernel indexes its parameters in a supposed launch. With no body, it is taken to have one dimension.
BodyScan scanKernel(const KernelBody* body, const Supposition& supposition);

} // namespace clyde::drafting
