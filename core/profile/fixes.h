#pragma once

#include "profile/advice_words.h"

namespace clyde {

/// The edit that removes a cause, where one is sure to keep the kernel's meaning. `variant` is the request's.
std::optional<Fix> findFix(Cause cause, const Culprits& culprits, const LaunchCounts& counts, const Report& report,
                           const std::string& variant);

} // namespace clyde
