#pragma once

#include "gui/window/parts.h"

namespace clyde {

/// Gives the window the course, and lecturers' own lessons.
void addCourse(const WindowParts& parts);

} // namespace clyde
