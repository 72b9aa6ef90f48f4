#pragma once

#include "plan/report.h"

namespace clyde {

/// A sentence on the pattern in a wrong result, such as a transposed one; empty if none shows.
/// `result` has the buffer's data, and `check` is the failed one.
std::string describePattern(const BufferPlan& buffer, const BufferResult& result, const CheckResult& check);

} // namespace clyde
