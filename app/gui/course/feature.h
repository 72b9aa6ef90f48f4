#pragma once

#include "gui/shell/window_parts.h"

namespace clyde {

/// Gives the window the course, and lecturers' own lessons.
void addCourse(const WindowParts& parts);

} // namespace clyde
