#include "gui/debugger/wording.h"

#include "base/units.h"
#include "system/files.h"
#include "trace/values.h"

#include <QStringList>

namespace clyde {

QString describeItem(const GroupTrace& trace, std::uint32_t item)
{
    return toQt("work-item " + trace.launch.describe(trace.globalIdOf(item)));
}

QString describePlace(const SourceLocation& location)
{
    return toQt(fmt::format("{}:{}", fileNameOf(location.file), location.line));
}

QString TracedText::lineAt(const SourceLocation& location)
{
    constexpr std::size_t longest = 160;
    auto lines = m_lines.find(location.file);
    if (lines == m_lines.end()) {
        std::string_view text =
            location.file == m_report.experimentPath ? std::string_view(m_report.experimentText) : "";
        if (const SourceFile* file = m_report.source->source.findFile(location.file))
            text = file->written();
        lines = m_lines.try_emplace(location.file, text).first;
    }
    const std::string_view line = trimmed(lines->second.line(location.line));
    return QString::fromUtf8(line.substr(0, byteCount(line, longest)));
}

QString describeAccess(const GroupTrace& trace, const MemoryAccess& access)
{
    const char* verb = !access.writes() ? "reads" : access.reads() ? "updates" : "writes";
    return toQt(fmt::format("{} {}{} {}", verb, describeTarget(trace, access), access.isValid ? " =" : ",",
                            describeValue(trace, access)));
}

QString describeCoalescing(const Traffic& global)
{
    return global.transactions == 0 ? QString() : toQt(global.efficiencyText() + " coalesced");
}

QString describeBankConflicts(const Traffic& local)
{
    if (local.requests == 0)
        return {};
    return local.excess() == 0 ? "no bank conflicts" : toQt(formatCount(local.excess(), "bank conflict"));
}

QStringList describeTraffic(const LineProfile& line)
{
    QStringList sentences;
    const auto add = [&sentences](const char* memory, const Traffic& traffic, const char* units,
                                  const QString& verdict) {
        std::string text =
            fmt::format("{}: {}, {}", memory, formatCount(traffic.reads, "read"), formatCount(traffic.writes, "write"));
        if (traffic.requests > 0)
            text += fmt::format("; {} {}, at best {}: {}", units, formatCount(traffic.transactions),
                                formatCount(traffic.leastTransactions), verdict.toStdString());
        if (traffic.reads + traffic.writes > 0)
            sentences << toQt(text + '.');
    };
    add("Global", line.global, "sectors", describeCoalescing(line.global));
    add("Local", line.local, "passes", describeBankConflicts(line.local));
    return sentences;
}

} // namespace clyde
