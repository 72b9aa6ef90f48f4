#pragma once

#include "plan/plan.h"

namespace clyde {

/// The value of a name such as `len(x)` or `shape(x, 0)`.
Result<Number> measureBuffer(std::string_view name, const Plan& plan);
Result<Number> measureShape(const BufferSize& size, const Shape& shape);

} // namespace clyde
