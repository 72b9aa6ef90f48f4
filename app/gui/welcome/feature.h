#pragma once

#include "gui/shell/window_parts.h"

namespace clyde {

class Course;

/// Gives the window its welcome page, command palette, presentation mode and report.
void addWelcome(const WindowParts& parts, Course& course);

} // namespace clyde
