#pragma once

#include <string>
#include <string_view>

namespace clyde {

class CodeEditor;

/// One level of the indentation that `text` uses: a tab, or some spaces.
std::string indentUnitOf(std::string_view text);

/// Indents a new line, or lines a closing brace up with its partner.
void indentAfterTyping(CodeEditor& editor, int character);
/// Comments the selected lines out, or back in if they all are.
void toggleComment(CodeEditor& editor);
/// Folds or unfolds the block that holds the caret.
void toggleFold(CodeEditor& editor);

} // namespace clyde
