#pragma once

#include "device/kernel_info.h"
#include "draft/operand.h"
#include "draft/source.h"

#include <array>

namespace clyde::drafting {

/// The launch and the arguments to suppose.
struct Supposition {
    Values values;
    std::array<Polynomial, 3> global;
    std::array<Polynomial, 3> local;
    std::map<std::string, Polynomial> scalars;    ///< integers, by a name such as "n" or "grid.width"
    std::map<std::size_t, Polynomial> dataLimits; ///< the greatest value in each parameter that points to integers
    std::map<std::size_t, double> elementSizes;   ///< bytes, for each pointer whose type is known
};

/// One place where the body touches a pointer parameter's memory.
struct MemoryUse {
    enum class Kind { Read, Write, Update };

    std::size_t parameter = 0;
    Kind kind = Kind::Read;
    Range index;
    std::vector<std::string> strides;
    bool isConditional = false; ///< under a condition that may keep the index lower than is known
    std::size_t order = 0;      ///< a write comes after the reads on its right side
};

/// An index that must stay below a limit.
struct Limit {
    Polynomial index;
    Polynomial limit;
};

struct BodyScan {
    std::size_t dimensions = 0; ///< 0 if it asks for no id
    bool spansGroups = false;   ///< asks for a global or group id
    bool usesGroups = false;    ///< asks for a local or group id or size
    bool prints = false;
    std::vector<MemoryUse> accesses;
    std::vector<Limit> comparisons;
    std::vector<Limit> localSubscripts;            ///< into the local arrays that it declares
    std::map<std::size_t, std::string> imageTypes; ///< the "f", "i", "ui" or "h" of the calls on each image
};

/// Follows a kernel's body once, with each integer as a range, to learn how it indexes its parameters. It gives
/// what it found so far where the text is beyond it.
BodyScan scanKernel(const Outline& outline, const KernelInfo& kernel, const Supposition& supposition);

} // namespace clyde::drafting
