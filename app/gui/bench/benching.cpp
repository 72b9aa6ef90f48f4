#include "gui/bench/benching.h"

namespace clyde {

void addBench(const WindowParts&) {}

} // namespace clyde
