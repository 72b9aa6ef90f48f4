#pragma once

#include "base/text.h"
#include "plan/report.h"
#include "trace/traffic.h"

#include <QString>

#include <map>

namespace clyde {

inline QString toQt(const std::string& text)
{
    return QString::fromStdString(text);
}

/// The sources and the experiment of a report that outlives this, as they were traced.
class TracedText {
public:
    explicit TracedText(const Report& report) : m_report(report) {}

    /// Its start, without the indentation.
    QString lineAt(const SourceLocation& location);

private:
    const Report& m_report;
    std::map<std::string, LineIndex> m_lines; ///< by file
};

/// "work-item (5, 3)"
QString describeItem(const GroupTrace& trace, std::uint32_t item);
/// "blur.cl:12"
QString describePlace(const SourceLocation& location);
/// "reads in[5] = 1.5"
QString describeAccess(const GroupTrace& trace, const MemoryAccess& access);

/// "25% coalesced" and "224 bank conflicts"; empty where the model has no request to judge.
QString describeCoalescing(const Traffic& global);
QString describeBankConflicts(const Traffic& local);
/// A sentence for each kind of memory that a line uses.
QStringList describeTraffic(const LineProfile& line);

} // namespace clyde
