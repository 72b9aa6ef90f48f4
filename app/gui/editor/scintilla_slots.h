#pragma once

namespace clyde {

enum EditorMargin { IconMargin, NumberMargin, CostMargin, HeatMargin, FoldMargin };

enum EditorMarker { BreakpointMarker };

/// Scintilla keeps those below 8 for lexers.
enum EditorIndicator { DimIndicator = 8, MatchIndicator, BraceIndicator };

} // namespace clyde
