#include "gui/host_code/host_code.h"

namespace clyde {

void addHostCode(const WindowParts&) {}

} // namespace clyde
