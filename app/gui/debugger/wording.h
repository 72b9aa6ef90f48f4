#pragma once

#include "plan/report.h"
#include "trace/traffic.h"

#include <QString>

namespace clyde {

inline QString toQt(const std::string& text)
{
    return QString::fromStdString(text);
}

/// "work-item (5, 3)"
QString describeItem(const GroupTrace& trace, std::uint32_t item);
/// "blur.cl:12"
QString describePlace(const SourceLocation& location);
/// The start of a line as it was traced, without its indentation.
QString textOfLine(const Report& report, const SourceLocation& location);
/// "reads in[5] = 1.5"
QString describeAccess(const GroupTrace& trace, const MemoryAccess& access);

/// "25% coalesced" and "224 bank conflicts"; empty where the model has no request to judge.
QString describeCoalescing(const Traffic& global);
QString describeBankConflicts(const Traffic& local);
/// A sentence for each kind of memory that a line uses.
QStringList describeTraffic(const LineProfile& line);

} // namespace clyde
