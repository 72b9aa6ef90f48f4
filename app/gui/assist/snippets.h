#pragma once

#include "gui/editor/popups.h"

namespace clyde {

/// Pieces of code that kernels often need, for the completion list.
std::vector<Completion> snippets();

} // namespace clyde
