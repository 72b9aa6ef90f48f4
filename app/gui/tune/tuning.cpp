#include "gui/tune/tuning.h"

namespace clyde {

void addTune(const WindowParts&) {}

} // namespace clyde
