#pragma once

namespace clyde {

/// A launch that takes less than this is mostly overhead, so its time says little about its kernel.
constexpr double shortestTellingNs = 10'000;

} // namespace clyde
