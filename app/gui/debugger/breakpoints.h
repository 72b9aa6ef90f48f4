#pragma once

// Breakpoints live in the editors, so that they follow edits. Lines count from 1.

#include "base/source_location.h"

#include <vector>

namespace clyde {

class CodeEditor;
class EditorArea;

bool hasBreakpoint(const CodeEditor& editor, int line);
/// Does nothing outside OpenCL source.
void toggleBreakpoint(CodeEditor& editor, int line);
std::vector<SourceLocation> breakpointsIn(const EditorArea& editors);
void clearBreakpoints(const EditorArea& editors);

} // namespace clyde
