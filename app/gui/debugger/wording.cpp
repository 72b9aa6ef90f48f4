#include "gui/debugger/wording.h"

#include "base/files.h"
#include "base/units.h"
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

QString textOfLine(const Report& report, const SourceLocation& location)
{
    constexpr qsizetype longest = 160;
    const std::string* text = location.file == report.experimentPath ? &report.experimentText : nullptr;
    for (const auto* files : {&report.source->source.sources, &report.source->source.headers})
        for (const SourceFile& file : *files)
            if (file.path == location.file)
                text = &file.text;
    return text && location.line > 0
               ? toQt(*text).section('\n', location.line - 1, location.line - 1).trimmed().left(longest)
               : QString();
}

QString describeAccess(const GroupTrace& trace, const MemoryAccess& access)
{
    const char* verb = !access.writes() ? "reads" : access.reads() ? "updates" : "writes";
    return toQt(fmt::format("{} {}{} {}", verb, describeTarget(trace, access), access.isValid ? " =" : ",",
                            describeValue(trace, access)));
}

QString describeCoalescing(const Traffic& global)
{
    if (global.transactions == 0)
        return {};
    // Rounded down, so that only a perfect line says 100%.
    return QString("%1% coalesced").arg(global.leastTransactions * 100 / global.transactions);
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
