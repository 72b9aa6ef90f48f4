#include "gui/welcome/first_minutes.h"

namespace clyde {

void addFirstMinutes(const WindowParts&) {}

} // namespace clyde
