#pragma once

namespace clyde {

enum EditorMargin { IconMargin, NumberMargin, FoldMargin };

/// Scintilla keeps those below 8 for lexers.
enum EditorIndicator { DimIndicator = 8, MatchIndicator, BraceIndicator };

} // namespace clyde
