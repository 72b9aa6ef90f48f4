#pragma once

#include <QStringList>

namespace clyde {

class EditorArea;

/// Opens what the window starts with: `files`, or else the last session's, or else an example; and any text that a
/// session which died left unsaved.
void openFirstFiles(EditorArea& editors, const QStringList& files);
void rememberOpenFiles(const EditorArea& editors);
void openExample(EditorArea& editors, const QString& name);

} // namespace clyde
