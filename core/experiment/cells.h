#pragma once

#include "data/array.h"

#include <span>
#include <string>

namespace clyde {

/// The experiment's text with these cells of the buffer or image `name` set: in its `values` where that lists
/// them, else in its `edits`. Of two edits to one cell, the later counts.
Result<std::string> setCells(const std::string& text, const std::string& name, const ElementType& type,
                             std::span<const CellEdit> cells);

} // namespace clyde
