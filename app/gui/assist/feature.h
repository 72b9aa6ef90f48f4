#pragma once

#include "gui/shell/window_parts.h"

namespace clyde {

class CodeAssistant;

/// Gives the window live checking, the Compiler panel, and the editor's look-ups.
CodeAssistant& addAssistance(const WindowParts& parts);

} // namespace clyde
