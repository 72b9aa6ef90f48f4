#include "html_report/marked_source.h"

#include "base/text.h"
#include "base/units.h"
#include "diagnostics/builtins.h"
#include "html_report/html.h"
#include "source/c_tokens.h"
#include "workflows/run.h"

#include <climits>
#include <map>

namespace clyde::html {
namespace {

/// The look of one byte, as classes of the style sheet.
struct Ink {
    std::string_view syntax;
    std::string_view mark;

    bool operator==(const Ink&) const = default;
};

std::string_view syntaxOf(const Token& token)
{
    if (token.kind == Token::Kind::Number)
        return "number";
    if (token.kind == Token::Kind::Literal)
        return "string";
    if (token.inDirective)
        return "directive";
    const Builtin* builtin = findBuiltin(token.text);
    return !builtin                                  ? ""
           : builtin->kind == Builtin::Kind::Type    ? "type"
           : builtin->kind == Builtin::Kind::Keyword ? "keyword"
                                                     : "builtin";
}

void colourOpenCl(std::string_view text, std::vector<Ink>& inks)
{
    const auto paint = [&inks](std::size_t start, std::size_t end, std::string_view syntax) {
        std::fill_n(inks.data() + start, end - start, Ink{syntax});
    };
    std::size_t end = 0;
    const auto paintGapTo = [&](std::size_t next) {
        if (!trimmed(text.substr(end, next - end)).empty())
            paint(end, next, "comment");
    };
    for (const Token& token : tokenize(text)) {
        paintGapTo(token.offset);
        end = token.offset + token.text.size();
        paint(token.offset, end, syntaxOf(token));
    }
    paintGapTo(text.size());
}

std::string inked(std::string_view line, std::span<const Ink> inks)
{
    std::string markup;
    for (std::size_t start = 0, end = 0; start < line.size(); start = end) {
        while (end < line.size() && inks[end] == inks[start])
            ++end;
        const std::string text = escaped(line.substr(start, end - start));
        const auto [syntax, mark] = inks[start];
        const std::string coloured = syntax.empty() ? text : fmt::format("<span class=\"{}\">{}</span>", syntax, text);
        markup += mark.empty() ? coloured : fmt::format("<u class=\"{}\">{}</u>", mark, coloured);
    }
    return markup;
}

} // namespace

std::string markedSource(const SourceFile& file, std::span<const Diagnostic* const> diagnostics,
                         std::string_view anchor)
{
    const LineIndex lines(file.text);
    const bool endsLastLine = lines.line(lines.lineCount()).empty();
    const int count = lines.lineCount() - (endsLastLine ? 1 : 0);
    const int listed = std::min(count, mostListedLines);
    const std::string_view text = std::string_view(file.text).substr(0, lines.offsetOf(listed, INT_MAX));
    std::vector<Ink> inks(text.size());
    if (!isExperimentFile(file.path))
        colourOpenCl(text, inks);

    std::map<int, std::string> markers;
    for (const Diagnostic* diagnostic : diagnostics) {
        const SourceLocation& at = diagnostic->location;
        if (at.file != file.path || at.line < 1 || at.line > listed)
            continue;
        const std::string_view severity = nameOf(diagnostic->severity);
        markers[at.line] +=
            fmt::format("<div class=\"marker {0}\"><b>{0}:</b> {1}</div>\n", severity, escaped(diagnostic->message));
        if (at.column == 0)
            continue;
        const std::size_t end = lines.offsetOf(at.line, at.column + std::max(at.length, 1));
        for (std::size_t offset = lines.offsetOf(at.line, at.column); offset < end; ++offset)
            inks[offset].mark = severity;
    }

    std::string markup = "<div class=\"listing\">\n";
    for (int line = 1; line <= listed; ++line)
        markup += fmt::format("<div class=\"line\" id=\"{0}-{1}\"><i>{1}</i><code>{2}</code></div>\n{3}", anchor, line,
                              inked(lines.line(line), std::span(inks).subspan(lines.offsetOf(line, 1))), markers[line]);
    if (listed < count)
        markup += fmt::format("<div class=\"marker note\">{} left out</div>\n", formatCount(count - listed, "line"));
    return markup + "</div>\n";
}

} // namespace clyde::html
