#pragma once

#include "language/unit.h"
#include "protocol/language_messages.h"

namespace clyde {

bool isKernel(CXCursor function);

std::optional<SymbolKind> kindOf(CXCursorKind kind);

/// What a parsed unit declares at file scope in the user's files, in order of place.
std::vector<Symbol> outlineOf(const Unit& unit);

/// Describes the word at `offset` of `file` in a parsed unit.
Description describeAt(const Unit& unit, const SourceFile& file, std::size_t offset);

/// The definition of the function `name`, if a parsed unit holds it.
SourceLocation findFunctionBody(const Unit& unit, const std::string& name);

} // namespace clyde
