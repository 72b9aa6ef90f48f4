#pragma once

#include "plan/formula_source.h"
#include "runtime/run_context.h"

namespace clyde {

/// Runs a formula's kernel on the device, from host memory to host memory. `contents` has the elements of each
/// buffer that it reads; `output` has `count` elements, and keeps the fields that the formula does not set.
Result<> computeFormula(const RunContext& run, const Formula& formula, const FormulaKernel& kernel,
                        const std::vector<Bytes>& contents, const Bytes& output, std::uint64_t count);

} // namespace clyde
