#pragma once

#include "plan/report.h"

namespace clyde {

/// The one rule for whether a result is right. `actual` is what the run left in the check's buffer, and `changed`
/// whether that differs from its declared contents. `expected` has the values of any check but a sum.
CheckResult applyCheck(const CheckPlan& check, const Array& actual, bool changed, const Array* expected);

/// For a Property. `truths` has a byte for each element of `actual`, which is 0 where it does not hold.
CheckResult applyProperty(const Array& actual, std::span<const std::byte> truths);

} // namespace clyde
