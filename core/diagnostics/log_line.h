#pragma once

#include "diagnostics/diagnostic.h"

#include <optional>
#include <string>
#include <string_view>

namespace clyde {

/// One line of a build log, sorted by its shape. Places are as the log gives them, with columns in bytes.
struct LogLine {
    enum class Kind {
        Message,
        IncludedFrom,
        Detail,   ///< says more about the message before it
        Trailer,  ///< says only that the build failed
        Progress, ///< says nothing about the program
        Unknown
    };

    Kind kind = Kind::Unknown;
    Severity severity = Severity::Note;
    SourceLocation place;
    SourceLocation spelling; ///< where the text at `place` was written, if a macro put it there
    std::string text;
    bool wraps = false; ///< the message may go on in the next lines
};

LogLine readLogLine(std::string_view line);

/// Whether it holds only the marks under a quoted line of source.
bool isCaretLine(std::string_view line);

} // namespace clyde
