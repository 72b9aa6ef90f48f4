#pragma once

#include "plan/report.h"

namespace clyde {

/// Applies a check to the final contents of all buffers. `fromFormula` has the values of a formula check.
CheckResult applyCheck(const CheckPlan& check, const std::vector<Array>& contents,
                       const std::optional<Array>& fromFormula);

} // namespace clyde
