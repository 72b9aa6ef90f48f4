#pragma once

#include "device/device_info.h"
#include "plan/plan.h"

#include <string>
#include <vector>

namespace clyde {

/// A kernel that computes one formula. It does not depend on the user's source, so an edit there neither rebuilds it
/// nor changes what it gives. Its parameters are: the output; its count; a `long` for each input, which gets any
/// index that was out of range; each input and its count; each of `params`.
struct FormulaKernel {
    static constexpr const char* name = "clyde_formula";

    struct Param {
        std::string name; ///< as expressions know it
        Scalar scalar = Scalar::Long;
        std::vector<std::byte> value;
    };

    ProgramPlan program;
    std::vector<std::size_t> inputs; ///< indices into Plan::buffers
    std::vector<Param> params;
};

/// For the elements of `plan.buffers[target]`.
FormulaKernel generateFormulaKernel(const Formula& formula, std::size_t target, const Plan& plan,
                                    const DeviceInfo& device);

/// One that gives a `uchar` for each of `count` elements: 1 where the formula is true, else 0.
FormulaKernel generateConditionKernel(const Formula& formula, std::uint64_t count, const Plan& plan,
                                      const DeviceInfo& device, const Counters* counters = nullptr);

} // namespace clyde
