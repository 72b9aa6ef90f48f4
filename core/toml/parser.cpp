#include "base/text.h"
#include "toml/limits.h"
#include "toml/value.h"

#include <toml++/toml.h>

#include <algorithm>

namespace clyde {
namespace {

/// Turns toml++'s tree, whose positions count lines and characters, into values that know their bytes too.
class TomlParser {
public:
    TomlParser(const std::string& path, std::string_view text) : m_path(path), m_text(text)
    {
        const std::size_t bom = text.size() - withoutBom(text).size();
        m_skipped.assign(bom, 0);
        std::size_t character = 0;
        for (std::size_t at = bom; at < text.size();) {
            const bool ascii = static_cast<unsigned char>(text[at]) < 0x80;
            const std::size_t size = ascii ? 1 : byteCount(text.substr(at), 1);
            if (!ascii && size == 1)
                m_text[at] = '?';
            m_skipped.insert(m_skipped.end(), size - 1, ++character);
            if (text[at] == '\n')
                m_lineStarts.push_back(character);
            at += size;
        }
        m_text += '\n';
    }

    Result<Value> read() const
    {
        Value root;
        CLYDE_TRY(convert(toml::parse(m_text), 0, root));
        root.notation = Value::Notation::Section;
        root.begin = root.end = 0;
        return root;
    }

    static SourceLocation locate(const std::string& path, const toml::source_region& region)
    {
        const auto column = static_cast<int>(region.begin.column);
        const int length = region.end.line == region.begin.line ? static_cast<int>(region.end.column) - column : 1;
        return {path, static_cast<int>(region.begin.line), column, std::max(length, 1)};
    }

private:
    std::size_t offsetOf(const toml::source_position& position) const
    {
        const std::size_t line = std::clamp<std::size_t>(position.line, 1, m_lineStarts.size());
        const std::size_t character = m_lineStarts[line - 1] + std::max<std::size_t>(position.column, 1) - 1;
        const auto skipped = std::ranges::upper_bound(m_skipped, character) - m_skipped.begin();
        return std::min(character + static_cast<std::size_t>(skipped), m_text.size() - 1);
    }

    Result<> convert(const toml::node& node, int depth, Value& value) const
    {
        value.location = locate(m_path, node.source());
        value.begin = offsetOf(node.source().begin);
        value.end = offsetOf(node.source().end);
        value.kind = Value::Kind::Number;
        if (depth > maxTomlNesting)
            return failAt(value.location, "this is nested more than {} levels deep", maxTomlNesting);
        if (const toml::table* table = node.as_table())
            return fillTable(*table, depth, value);
        if (const toml::array* array = node.as_array())
            return fillList(*array, depth, value);
        if (const auto* text = node.as_string()) {
            value.kind = Value::Kind::Text;
            value.text = text->get();
        } else if (const auto* boolean = node.as_boolean()) {
            value.kind = Value::Kind::Boolean;
            value.number = boolean->get() ? 1 : 0;
        } else if (const auto* integer = node.as_integer()) {
            value.number = integer->get();
        } else if (const auto* real = node.as_floating_point()) {
            value.number = real->get();
        } else {
            return failAt(value.location, "an experiment has no use for a date or a time");
        }
        return {};
    }

    Result<> fillList(const toml::array& array, int depth, Value& list) const
    {
        list.kind = Value::Kind::List;
        list.children.reserve(array.size());
        for (const toml::node& element : array)
            CLYDE_TRY(convert(element, depth + 1, list.children.emplace_back()));
        if (!array.empty() && list.children.front().notation == Value::Notation::Section)
            list.notation = Value::Notation::SectionList;
        return {};
    }

    Result<> fillTable(const toml::table& entries, int depth, Value& table) const
    {
        table.kind = Value::Kind::Table;
        table.children.reserve(entries.size());
        for (const auto& [key, node] : entries) {
            Value& child = table.children.emplace_back();
            CLYDE_TRY(convert(node, depth + 1, child));
            child.key = key.str();
            child.keyLocation = locate({}, key.source());
            child.keyBegin = offsetOf(key.source().begin);
            child.keyEnd = offsetOf(key.source().end);
        }
        std::ranges::sort(table.children, {}, &Value::keyBegin);
        if (m_text[table.begin] == '{')
            return {};
        // toml++ gives a table that has no header the range of the first header that implies it.
        table.notation = m_text[table.begin] != '[' ? Value::Notation::Dotted
                         : std::ranges::count(table.children, table.begin, &Value::begin) > 0
                             ? Value::Notation::Implicit
                             : Value::Notation::Section;
        if (table.notation == Value::Notation::Section)
            table.end = headerEnd(table.begin);
        return {};
    }

    /// toml++ stretches a section's range over its contents.
    std::size_t headerEnd(std::size_t at) const
    {
        for (char quote = 0; quote != 0 || m_text[at] != ']'; ++at) {
            if (quote == '"' && m_text[at] == '\\')
                ++at;
            else if (m_text[at] == quote)
                quote = 0;
            else if (quote == 0 && (m_text[at] == '"' || m_text[at] == '\''))
                quote = m_text[at];
        }
        return m_text.find_first_not_of(']', at);
    }

    const std::string& m_path;
    std::string m_text;
    std::vector<std::size_t> m_lineStarts{0}; ///< in characters
    std::vector<std::size_t> m_skipped;       ///< for each byte that starts no character, the character after it
};

std::string helpForSyntax(std::string_view description)
{
    const auto mentions = [&](std::string_view part) { return description.find(part) != std::string_view::npos; };
    if (mentions("not representable"))
        return "TOML's integers end at 9223372036854775807. Put a larger ulong in quotes.";
    if (mentions("inline table"))
        return "A table in { } stays on one line, and has no comma after its last entry.";
    if (mentions("redefine"))
        return "Each key and each [table] appears once. Steps and checks repeat, as [[steps]] and [[checks]].";
    return "Names, paths and expressions go in quotes, as in global = [\"n / 2\"].";
}

} // namespace

Result<Value> parseToml(const std::string& path, std::string_view text)
{
    if (Result<> limits = checkTomlLimits(text); !limits) {
        limits.error().location.file = path;
        return tl::unexpected(limits.error());
    }
    try {
        return TomlParser(path, text).read();
    } catch (const toml::parse_error& error) {
        const std::string description = replaceAll(error.description(), "Error while parsing", "in this");
        return tl::unexpected(
            Error{"invalid TOML " + description, TomlParser::locate(path, error.source()), helpForSyntax(description)});
    }
}

} // namespace clyde
