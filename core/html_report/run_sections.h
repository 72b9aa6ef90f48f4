#pragma once

// The parts of the page that need Report::run. Each is empty if it has nothing to show.

#include "plan/report.h"

namespace clyde::html {

constexpr std::size_t mostBuffersWithFigures = 32;

std::string checksOf(const Report& report);
std::string timingsOf(const Report& report);
std::string buffersOf(const Report& report);

} // namespace clyde::html
