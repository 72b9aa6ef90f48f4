#pragma once

#include "gui/shell/window_parts.h"

namespace clyde {

class Course;
class Debugger;

/// Gives the window the course, and lecturers' own lessons.
Course& addCourse(const WindowParts& parts, Debugger& debugger);

} // namespace clyde
