#pragma once

#include "gui/shell/window_parts.h"

namespace clyde {

class CodeAssistant;

/// The folder tree, Quick Open, Find in Files and the list of references.
void addProject(const WindowParts& parts, const CodeAssistant& assistant);

} // namespace clyde
