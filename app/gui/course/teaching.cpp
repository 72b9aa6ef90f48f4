#include "gui/course/teaching.h"

namespace clyde {

void addCourse(const WindowParts&) {}

} // namespace clyde
