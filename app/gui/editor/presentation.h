#pragma once

#include "diagnostics/diagnostic.h"
#include "gui/theme/icons.h"

namespace clyde {

inline Colour inkOf(Severity severity)
{
    return severity == Severity::Error ? Colour::Error : severity == Severity::Warning ? Colour::Warning : Colour::Note;
}

inline Colour backgroundOf(Severity severity)
{
    return severity == Severity::Error     ? Colour::ErrorBackground
           : severity == Severity::Warning ? Colour::WarningBackground
                                           : Colour::NoteBackground;
}

inline QIcon iconOf(Severity severity)
{
    return icon(QString::fromStdString(std::string(nameOf(severity))));
}

/// Plain text as rich text that shows just that, for tool tips and labels.
inline QString asRichText(const QString& text)
{
    return "<span style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</span>";
}

/// Plain text for a menu, tab or button, where '&' would mark a mnemonic.
inline QString asLabel(std::string_view text)
{
    return QString::fromUtf8(text).replace('&', "&&");
}

} // namespace clyde
