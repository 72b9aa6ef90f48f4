#include "diagnostics/build_log.h"

#include "base/text.h"
#include "base/units.h"
#include "diagnostics/pasted_log.h"

#include <utility>

namespace clyde {
namespace {

constexpr std::size_t maxLogLines = 200'000;

/// Cuts `log` after its first maxLogLines lines, and says whether that removed any text.
bool cutLongLog(std::string& log)
{
    std::size_t end = 0;
    for (std::size_t lines = 0; end < log.size() && lines < maxLogLines; ++end)
        lines += log[end] == '\n' || (log[end] == '\r' && log[end + 1] != '\n') ? 1 : 0;
    const bool isCut = !trimmed(std::string_view(log).substr(end)).empty();
    log.resize(end);
    return isCut;
}

/// What follows the margin of `   12 | text` or `      | ^`, as newer compilers quote source.
std::optional<std::string_view> afterMargin(std::string_view line)
{
    const std::size_t bar = line.find_first_not_of(" 0123456789");
    if (bar == 0 || bar == std::string_view::npos || line[bar] != '|' || line[bar - 1] != ' ')
        return std::nullopt;
    return line.substr(std::min(bar + 2, line.size()));
}

class LogParser {
public:
    explicit LogParser(std::string_view log) : m_lines(log) {}

    std::vector<LogEntry> parse()
    {
        while (!atEnd())
            add(readLogLine(take()));
        keepUnusedIncludes();
        return std::move(m_entries);
    }

private:
    bool atEnd() const { return m_next > m_lines.lineCount(); }
    std::string_view peek(int ahead = 0) const { return m_lines.line(m_next + ahead); }
    std::string_view take() { return m_lines.line(m_next++); }

    void add(LogLine line)
    {
        if (line.kind == LogLine::Kind::Progress)
            return;
        if (line.kind == LogLine::Kind::IncludedFrom) {
            m_includes.push_back({std::move(line.place), m_next - 1});
        } else if (line.kind == LogLine::Kind::Detail && !m_entries.empty()) {
            m_entries.back().details.push_back(std::move(line.text));
        } else if (line.place.line == 0) {
            m_entries.push_back({std::move(line)});
        } else {
            LogEntry entry{std::move(line)};
            for (auto& [place, number] : std::exchange(m_includes, {}))
                entry.includedFrom.push_back(std::move(place));
            takeWrappedText(entry);
            takeExcerpt(entry);
            m_entries.push_back(std::move(entry));
        }
    }

    void takeWrappedText(LogEntry& entry)
    {
        while (entry.wraps && peek().starts_with("    ") && !trimmed(peek()).empty() && !isCaretLine(peek(1)))
            entry.text.append(" ").append(trimmed(take()));
    }

    void takeExcerpt(LogEntry& entry)
    {
        if (isCaretLine(peek()) || isCaretLine(peek(1))) {
            entry.quote = isCaretLine(peek(1)) ? take() : ""; // an empty source line is not quoted
            entry.caret = take();
            if (isInsertion(peek(), entry))
                entry.insertion = take();
            return;
        }
        std::string_view previous;
        int sinceCaret = -1;
        while (const auto text = afterMargin(peek())) {
            const bool numbered = !trimmed(take()).starts_with('|');
            if (isCaretLine(*text) && !numbered) {
                entry.quote = previous;
                entry.caret = *text;
                sinceCaret = 0;
            } else if (sinceCaret >= 0 && ++sinceCaret == 1 && !numbered) {
                entry.insertion = *text;
            }
            previous = *text;
        }
    }

    /// A suggestion stands under the marks, so it starts in the first column only if they do.
    static bool isInsertion(std::string_view line, const LogEntry& entry)
    {
        const bool aligned = line.starts_with(' ') || (!entry.caret.starts_with(' ') && line.find(' ') == line.npos);
        return aligned && readLogLine(line).kind == LogLine::Kind::Unknown;
    }

    void keepUnusedIncludes()
    {
        for (const auto& [place, number] : m_includes)
            m_entries.push_back({{LogLine::Kind::Unknown, Severity::Note, {}, {}, std::string(m_lines.line(number))}});
    }

    LineIndex m_lines;
    int m_next = 1;
    std::vector<std::pair<SourceLocation, int>> m_includes; ///< each with its line of the log
    std::vector<LogEntry> m_entries;
};

} // namespace

std::vector<LogEntry> parseBuildLog(std::string_view log)
{
    std::string text = asDriverWroteIt(log);
    const bool isCut = cutLongLog(text);
    std::vector<LogEntry> entries = LogParser(text).parse();
    if (isCut)
        entries.push_back({{.kind = LogLine::Kind::Message,
                            .severity = Severity::Warning,
                            .text = fmt::format("the log goes on past the limit of {}, and the rest is not read",
                                                formatCount(maxLogLines, "line"))}});
    return entries;
}

} // namespace clyde
