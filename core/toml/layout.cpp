#include "toml/layout.h"

#include "base/text.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace clyde {
namespace {

void collectEntries(const Value& table, std::vector<const Value*>& entries)
{
    for (const Value& child : table.children) {
        if (child.isInline())
            entries.push_back(&child);
        else if (child.notation == Value::Notation::Dotted)
            collectEntries(child, entries);
    }
}

void collectSections(const Value& item, std::vector<const Value*>& sections)
{
    if (item.notation == Value::Notation::Section)
        sections.push_back(&item);
    if (!item.isInline())
        for (const Value& child : item.children)
            collectSections(child, sections);
}

} // namespace

std::string_view TomlLayout::newline() const
{
    return m_text.substr(0, nextLine(0)).ends_with("\r\n") ? "\r\n" : "\n";
}

std::string TomlLayout::textOf(Span span) const
{
    std::string text(m_text.substr(span.begin, span.end - span.begin));
    return span.end > m_text.size() ? text.append(newline()) : text;
}

std::size_t TomlLayout::lineStart(std::size_t offset) const
{
    const std::size_t lineEnd = m_text.substr(0, offset).rfind('\n');
    return lineEnd == std::string_view::npos ? m_text.size() - withoutBom(m_text).size() : lineEnd + 1;
}

std::size_t TomlLayout::nextLine(std::size_t offset) const
{
    return std::min(m_text.find('\n', offset), m_text.size()) + 1;
}

std::string_view TomlLayout::lineAt(std::size_t offset) const
{
    offset = std::min(offset, m_text.size());
    return trimmed(m_text.substr(offset, nextLine(offset) - offset));
}

std::string TomlLayout::indentAt(std::size_t offset) const
{
    const std::string_view line = m_text.substr(lineStart(offset));
    return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

std::vector<const Value*> TomlLayout::entriesOf(const Value& table)
{
    std::vector<const Value*> entries;
    collectEntries(table, entries);
    std::ranges::sort(entries, {}, &Value::begin);
    return entries;
}

std::vector<const Value*> TomlLayout::sectionsOf(const Value& item)
{
    std::vector<const Value*> sections;
    collectSections(item, sections);
    std::ranges::sort(sections, {}, &Value::begin);
    return sections;
}

TomlLayout::Span TomlLayout::spanOfSection(const Value& section) const
{
    const std::vector<const Value*> entries = entriesOf(section);
    Span span{lineStart(section.begin), nextLine(entries.empty() ? section.end : entries.back()->end)};
    while (span.begin > lineStart(0)) {
        const std::string_view above = lineAt(lineStart(span.begin - 1));
        const bool mayEndString = above.find("\"\"\"") != above.npos || above.find("'''") != above.npos;
        if (!above.starts_with('#') || mayEndString)
            break;
        span.begin = lineStart(span.begin - 1);
    }
    return span;
}

TomlLayout::Span TomlLayout::spanOfSections(const Value& item) const
{
    const std::vector<const Value*> sections = sectionsOf(item);
    return {spanOfSection(*sections.front()).begin, spanOfSection(*sections.back()).end};
}

std::size_t TomlLayout::skipTrivia(std::size_t offset) const
{
    while (m_text[offset = m_text.find_first_not_of(" \t\r\n", offset)] == '#')
        offset = nextLine(offset);
    return offset;
}

std::optional<std::size_t> TomlLayout::commaAfter(std::size_t offset) const
{
    offset = skipTrivia(offset);
    return m_text[offset] == ',' ? std::optional(offset) : std::nullopt;
}

std::vector<TomlLayout::Splice> TomlLayout::appendInline(const Value& container,
                                                         const std::vector<std::string>& pieces) const
{
    const std::string joined = fmt::format("{}", fmt::join(pieces, ", "));
    const std::vector<const Value*> entries = entriesOf(container);
    if (entries.empty()) {
        if (container.isList())
            return {{container.begin + 1, container.begin + 1, joined}};
        return {{container.begin, container.end, "{ " + joined + " }"}};
    }
    const Value& last = *entries.back();
    const std::optional<std::size_t> comma = commaAfter(last.end);
    const std::size_t below = nextLine(comma.value_or(last.end));
    if (below >= container.end || lineStart(last.begin) <= container.begin)
        return {{last.end, last.end, ", " + joined}};
    const std::string line = indentAt(last.begin) + joined + (comma ? "," : "") + std::string(newline());
    return {{last.end, last.end, comma ? "" : ","}, {below, below, line}};
}

TomlLayout::Splice TomlLayout::removeInline(const Value& container, const Value& entry) const
{
    const std::vector<const Value*> entries = entriesOf(container);
    const auto position = std::ranges::find(entries, &entry);
    const Value* previous = position == entries.begin() ? nullptr : *(position - 1);
    const std::size_t begin = skipTrivia(previous ? *commaAfter(previous->end) + 1 : container.begin + 1);
    const std::optional<std::size_t> comma = commaAfter(entry.end);
    const std::size_t end = comma ? *comma + 1 : entry.end;

    const bool startsLine = lineStart(begin) + indentAt(begin).size() == begin;
    if (startsLine && nextLine(end) <= skipTrivia(end))
        return {lineStart(begin), nextLine(end)};
    if (comma || startsLine)
        return {begin, m_text.find_first_not_of(" \t", end)};
    if (previous)
        return {*commaAfter(previous->end), end};
    return container.isList() ? Splice{begin, end} : Splice{container.begin, container.end, "{}"};
}

TomlLayout::Splice TomlLayout::removeLines(Span span) const
{
    if (span.begin > lineStart(0) && lineAt(span.end).empty() && lineAt(lineStart(span.begin - 1)).empty())
        span.begin = lineStart(span.begin - 1);
    return {span.begin, span.end};
}

TomlLayout::Splice TomlLayout::insertParagraph(std::size_t offset, const std::string& lines) const
{
    const bool followsText = offset > lineStart(0) && !lineAt(lineStart(offset - 1)).empty();
    const std::string blank(newline());
    return {offset, offset, (followsText ? blank : "") + lines + (lineAt(offset).empty() ? "" : blank)};
}

} // namespace clyde
