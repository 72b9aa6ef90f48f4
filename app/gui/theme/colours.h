#pragma once

#include <QColor>
#include <QPalette>

namespace clyde {

enum class Colour {
    Window,    ///< behind tool bars and forms
    Base,      ///< behind text, tables and plots
    Alternate, ///< stripes, and the caret's line
    Raised,    ///< buttons and popups
    Hover,     ///< translucent
    Border,
    StrongBorder,
    Grid,
    Text,
    Muted,
    Disabled,
    Accent,
    OnAccent,
    Selection,
    Error,
    Warning,
    Note,
    Success,
    ErrorBackground,
    WarningBackground,
    NoteBackground,
    SuccessBackground,
    ChangedCell, ///< a background
    NotFinite,   ///< NaN and infinity
    Match,       ///< translucent, behind text that a search found
    SyntaxKeyword,
    SyntaxType,
    SyntaxBuiltin,
    SyntaxNumber,
    SyntaxString,
    SyntaxComment,
    SyntaxDirective,
};

/// In the present theme. Ask when painting, or again on Theme::changed.
QColor colour(Colour name);
/// For plot series and timeline bars; distinct to colour-blind eyes. They repeat after eight.
QColor seriesColour(int index);

QPalette themePalette();

} // namespace clyde
