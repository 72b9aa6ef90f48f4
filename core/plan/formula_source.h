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

    ProgramPlan program;
    std::vector<std::size_t> inputs;            ///< indices into Plan::buffers
    std::vector<std::vector<std::byte>> params; ///< values, as passed
};

/// For the elements of `plan.buffers[target]`.
FormulaKernel generateFormulaKernel(const Formula& formula, std::size_t target, const Plan& plan,
                                    const DeviceInfo& device);

} // namespace clyde
