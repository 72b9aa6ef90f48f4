#pragma once

#include "diagnostics/log_line.h"

#include <string>
#include <string_view>
#include <vector>

namespace clyde {

/// A line of a build log that stands for itself, with the lines that belong to it.
struct LogEntry : LogLine {
    std::vector<SourceLocation> includedFrom; ///< outermost first
    std::string quote;                        ///< the source line, as the log shows it
    std::string caret;                        ///< the marks under `quote`
    std::string insertion;                    ///< the compiler's suggestion, under the marks
    std::vector<std::string> details;
};

/// The messages, trailers and unknown lines of a log in any vendor's dialect. Only progress reports are dropped.
std::vector<LogEntry> parseBuildLog(std::string_view log);

} // namespace clyde
