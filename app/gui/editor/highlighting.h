#pragma once

#include "gui/editor/code_editor.h"

namespace clyde {

CodeEditor::Language languageOf(std::string_view path);

/// Chooses the lexer for the editor's language.
void installLexer(CodeEditor& editor);
/// Gives the styles of the editor's language the theme's colours.
void colourSyntax(CodeEditor& editor);
/// Styles and folds TOML up to `end`, for which Scintilla has no lexer.
void styleToml(CodeEditor& editor, std::size_t end);
bool isCommentOrStringStyle(int style);

} // namespace clyde
