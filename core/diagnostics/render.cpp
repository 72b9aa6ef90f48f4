#include "diagnostics/render.h"

#include "base/text.h"

#include <map>
#include <memory>

namespace clyde {
namespace {

/// Characters shown on either side of the mark in a very long line.
constexpr std::size_t excerptReach = 120;

/// Control characters from a source or a log must not reach the terminal.
std::string printable(std::string_view text)
{
    std::string result(text);
    std::ranges::replace_if(
        result, [](char c) { return (c >= 0 && c < ' ' && c != '\t' && c != '\n') || c == '\x7f'; }, '?');
    return result;
}

/// Terminal cells for one UTF-8 character: none for a combining mark, two for East Asian scripts and emoji.
std::size_t cellsOf(std::string_view character)
{
    if (character.size() == 1)
        return 1;
    const bool combining = character >= "\u0300" && character <= "\u036F";
    const bool wide = (character >= "\u2E80" && character <= "\uD7A3") ||
                      (character >= "\uFF01" && character <= "\uFF60") || character >= "\U0001F300";
    return combining ? 0 : wide ? 2 : 1;
}

/// `fill` under each cell of `text`. Tabs stay tabs, so that both lines meet the same tab stops.
std::string underlay(std::string_view text, char fill)
{
    std::string result;
    while (!text.empty()) {
        const std::string_view character = text.substr(0, byteCount(text, 1));
        result.append(cellsOf(character), character == "\t" ? '\t' : fill);
        text.remove_prefix(character.size());
    }
    return result;
}

class Renderer {
public:
    Renderer(const TextLookup& textOf, bool colour) : m_textOf(textOf), m_colour(colour) {}

    void add(const Diagnostic& diagnostic, bool followsOn = false)
    {
        if (diagnostic.role == Role::Excerpt)
            return;
        const std::string_view style = diagnostic.severity == Severity::Error     ? "1;31"
                                       : diagnostic.severity == Severity::Warning ? "1;35"
                                                                                  : "1;36";
        m_output += fmt::format("{}{} {}{}\n", styled(placeOf(diagnostic.location), "1"),
                                styled(fmt::format("{}:", nameOf(diagnostic.severity)), style),
                                printable(diagnostic.message), followsOn ? " (follows from the above)" : "");
        addExcerpt(diagnostic.location);
        for (const Diagnostic& child : diagnostic.children)
            if (child.role == Role::Excerpt)
                m_output += fmt::format("       | {}\n", replaceAll(printable(child.message), "\n", "\n       | "));
        addLabelled("help", diagnostic.help);
        for (const Fix& fix : diagnostic.fixes)
            addLabelled("fix", fix.title);
        for (const Diagnostic& child : diagnostic.children)
            if (!child.isNoise && !followsOn)
                add(child, child.severity != Severity::Note);
    }

    const std::string& output() const { return m_output; }

private:
    struct Text {
        explicit Text(std::string contents) : text(std::move(contents)), lines(text) {}
        std::string text;
        LineIndex lines;
    };

    static std::string placeOf(const SourceLocation& at)
    {
        if (at.line == 0)
            return at.file.empty() ? "" : printable(at.file) + ": ";
        const std::string file = at.file.empty() ? "<source>" : printable(at.file);
        return at.column == 0 ? fmt::format("{}:{}: ", file, at.line)
                              : fmt::format("{}:{}:{}: ", file, at.line, at.column);
    }

    std::string styled(const std::string& text, std::string_view style) const
    {
        return m_colour && !text.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : text;
    }

    std::string_view lineAt(const SourceLocation& at)
    {
        if (at.file.empty() || at.line == 0)
            return {};
        auto& text = m_texts[at.file];
        if (!text)
            text = std::make_unique<Text>(m_textOf(at.file).value_or(""));
        return text->lines.line(at.line);
    }

    void addExcerpt(const SourceLocation& at)
    {
        const std::string_view line = lineAt(at);
        if (trimmed(line).empty())
            return;
        const auto column = static_cast<std::size_t>(std::max(at.column, 1) - 1);
        const std::size_t first = byteCount(line, column - std::min(column, excerptReach));
        const std::size_t mark = byteCount(line, column);
        const std::string_view rest = line.substr(mark, byteCount(line.substr(mark), 2 * excerptReach));
        const std::string before = (first > 0 ? "..." : "") + std::string(line.substr(first, mark - first));
        m_output += fmt::format("{:>6} | {}{}{}\n", at.line, printable(before), printable(rest),
                                mark + rest.size() < line.size() ? "..." : "");
        if (at.column == 0)
            return;
        std::string caret = underlay(rest.substr(0, byteCount(rest, std::max(at.length, 0))), '~');
        caret.replace(0, 1, "^");
        m_output += fmt::format("{:>6} | {}{}\n", "", underlay(before, ' '), styled(caret, "1;32"));
    }

    void addLabelled(std::string_view label, std::string_view text)
    {
        if (!text.empty())
            m_output += fmt::format("{} {}\n", styled(fmt::format("{:>7}:", label), "1;32"),
                                    replaceAll(printable(text), "\n", "\n         "));
    }

    const TextLookup& m_textOf;
    bool m_colour;
    std::map<std::string, std::unique_ptr<Text>> m_texts;
    std::string m_output;
};

} // namespace

std::string renderDiagnostics(const Diagnostics& diagnostics, const TextLookup& textOf, bool colour)
{
    Renderer renderer(textOf, colour);
    for (const Diagnostic& diagnostic : diagnostics)
        if (!diagnostic.isNoise)
            renderer.add(diagnostic);
    return renderer.output();
}

std::vector<const Diagnostic*> flattened(const Diagnostics& diagnostics)
{
    std::vector<const Diagnostic*> all;
    for (const Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.role != Role::Message && diagnostic.role != Role::MacroStep)
            continue;
        all.push_back(&diagnostic);
        std::ranges::copy(flattened(diagnostic.children), std::back_inserter(all));
    }
    return all;
}

} // namespace clyde
