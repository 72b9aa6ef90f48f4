#pragma once

#include "capture/captured_step.h"

namespace clyde {

/// The [[checks]] of an output whose data files are in `folder`. They fail if the kernel's work is left undone.
Result<std::string> checksOf(const CapturedOutput& output, const std::string& folder);

/// Whether the launch did something to it that a check can see, which turning 0 into -0 is not.
bool changedInValue(const CapturedOutput& output, const std::string& folder);

} // namespace clyde
