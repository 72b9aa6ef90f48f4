#pragma once

#include "capture/captured_step.h"

namespace clyde {

/// The [[checks]] of an output whose data files are in `folder`. They fail if the kernel's work is left undone.
Result<std::string> checksOf(const CapturedOutput& output, const std::string& folder);

} // namespace clyde
