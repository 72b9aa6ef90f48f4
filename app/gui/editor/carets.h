#pragma once

namespace clyde {

class CodeEditor;

/// Adds a caret on the line above the highest, if `direction` is negative, or else below the lowest.
void addCaret(CodeEditor& editor, int direction);

/// Also selects the next place that has the selected text. With nothing selected within a line, duplicates instead.
void selectNextOrDuplicate(CodeEditor& editor);

/// Selects each place that has the selected text, or else the word at the caret.
void selectEveryOccurrence(CodeEditor& editor);

} // namespace clyde
