#include "experiment/toml_edit_tree.h"

#include "base/overloaded.h"
#include "base/text.h"
#include "experiment/toml_limits.h"

#include <toml++/toml.h>

#include <algorithm>

namespace clyde {
namespace {

/// Turns toml++'s tree, whose positions count lines and characters, into items with byte offsets.
class TomlTreeReader {
public:
    explicit TomlTreeReader(std::string_view text) : m_text(text)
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

    TomlItem read() const
    {
        TomlItem root = convert(toml::parse(m_text));
        root.kind = TomlItem::Kind::Section;
        root.begin = root.end = 0;
        return root;
    }

private:
    std::size_t offsetOf(const toml::source_position& position) const
    {
        const std::size_t line = std::clamp<std::size_t>(position.line, 1, m_lineStarts.size());
        const std::size_t character = m_lineStarts[line - 1] + std::max<std::size_t>(position.column, 1) - 1;
        const auto skipped = std::ranges::upper_bound(m_skipped, character) - m_skipped.begin();
        return std::min(character + static_cast<std::size_t>(skipped), m_text.size() - 1);
    }

    TomlItem convert(const toml::node& node) const
    {
        TomlItem item;
        item.begin = offsetOf(node.source().begin);
        item.end = offsetOf(node.source().end);
        if (const toml::table* table = node.as_table())
            fillTable(item, *table);
        else if (const toml::array* array = node.as_array())
            fillList(item, *array);
        else if (const auto* text = node.as_string())
            item.value = text->get();
        else if (const auto* integer = node.as_integer())
            item.value = Number(integer->get());
        else if (const auto* real = node.as_floating_point())
            item.value = Number(real->get());
        else if (const auto* flag = node.as_boolean())
            item.value = flag->get();
        return item;
    }

    void fillList(TomlItem& item, const toml::array& array) const
    {
        item.children.reserve(array.size());
        for (const toml::node& element : array)
            item.children.push_back(convert(element));
        const bool hasHeaders = !array.empty() && item.children.front().kind == TomlItem::Kind::Section;
        item.kind = hasHeaders ? TomlItem::Kind::SectionList : TomlItem::Kind::List;
    }

    void fillTable(TomlItem& item, const toml::table& table) const
    {
        item.children.reserve(table.size());
        for (const auto& [key, node] : table) {
            TomlItem& child = item.children.emplace_back(convert(node));
            child.key = key.str();
            child.keyBegin = offsetOf(key.source().begin);
            child.keyEnd = offsetOf(key.source().end);
        }
        std::ranges::sort(item.children, {}, &TomlItem::keyBegin);
        if (m_text[item.begin] == '{') {
            item.kind = TomlItem::Kind::InlineTable;
        } else if (m_text[item.begin] != '[') {
            item.kind = TomlItem::Kind::DottedTable;
        } else if (sharesHeader(item, item.begin)) {
            item.kind = TomlItem::Kind::ImplicitTable;
        } else {
            item.kind = TomlItem::Kind::Section;
            item.end = headerEnd(item.begin);
        }
    }

    /// toml++ gives a table that has no header the range of the first header that implies it.
    static bool sharesHeader(const TomlItem& item, std::size_t header)
    {
        return std::ranges::any_of(item.children, [&](const TomlItem& child) { return child.begin == header; });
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

    std::string m_text;
    std::vector<std::size_t> m_lineStarts{0}; ///< in characters
    std::vector<std::size_t> m_skipped;       ///< for each byte that starts no character, the character after it
};

} // namespace

TomlPath operator/(TomlPath path, TomlKey key)
{
    path.push_back(std::move(key));
    return path;
}

std::span<const TomlItem> TomlItem::elements() const
{
    return isList() ? std::span(children) : std::span(this, kind == Kind::Scalar ? 1 : 0);
}

const TomlItem* TomlItem::child(const TomlKey& wanted) const
{
    if (const auto* index = std::get_if<std::size_t>(&wanted))
        return isList() && *index < children.size() ? &children[*index] : nullptr;
    if (!isTable())
        return nullptr;
    const auto found = std::ranges::find(children, std::get<std::string>(wanted), &TomlItem::key);
    return found == children.end() ? nullptr : &*found;
}

const TomlItem* TomlItem::find(const TomlPath& path) const
{
    const TomlItem* item = this;
    for (auto step = path.begin(); item && step != path.end(); ++step)
        item = item->child(*step);
    return item;
}

std::string TomlItem::plainText() const
{
    return std::visit(Overloaded{[](std::monostate) { return std::string(); },
                                 [](bool flag) { return std::string(flag ? "true" : "false"); },
                                 [](const Number& number) { return number.toString(); },
                                 [](const std::string& text) { return text; }},
                      value);
}

Result<TomlItem> readTomlTree(std::string_view text)
{
    if (const Result<> limits = checkTomlLimits(text); !limits)
        return fail("on line {} of the experiment, {}", limits.error().location.line, limits.error().message);
    try {
        return TomlTreeReader(text).read();
    } catch (const toml::parse_error& error) {
        return fail("line {} of the experiment is not valid TOML: {}", error.source().begin.line, error.description());
    }
}

} // namespace clyde
