#include "toml/editor.h"

#include "base/text.h"
#include "toml/layout.h"

#include <algorithm>
#include <array>

namespace clyde {
namespace {

TomlPath firstKeys(const TomlPath& path, std::size_t count)
{
    return {path.begin(), path.begin() + static_cast<std::ptrdiff_t>(count)};
}

TomlPath parentOf(const TomlPath& path)
{
    return firstKeys(path, path.size() - 1);
}

bool isIndex(const TomlKey& key)
{
    return std::holds_alternative<std::size_t>(key);
}

/// The keys from `first` on, as a header or a dotted key has them.
std::string dottedKeys(const TomlPath& path, std::size_t first = 0)
{
    std::string text;
    for (std::size_t i = first; i < path.size(); ++i)
        if (!isIndex(path[i]))
            text += (text.empty() ? "" : ".") + tomlKey(std::get<std::string>(path[i]));
    return text;
}

/// How many of the path's first keys lead to an item.
std::size_t depthPresent(const Value& root, const TomlPath& path)
{
    std::size_t depth = 0;
    for (const Value* item = &root; depth < path.size() && (item = item->at({path[depth]}));)
        ++depth;
    return depth;
}

/// The table in whose text the entries of `table` stand: itself, unless it is dotted.
TomlPath ownerOf(const Value& root, TomlPath table)
{
    while (root.at(table)->notation == Value::Notation::Dotted)
        table.pop_back();
    return table;
}

std::string entryLines(const TomlEntries& entries, const std::string& prefix, std::string_view newline)
{
    std::string lines;
    for (const auto& [key, value] : entries)
        lines += fmt::format("{}{} = {}{}", prefix, tomlKey(key), value, newline);
    return lines;
}

/// Where the format's tables come in a file that reads well.
std::ptrdiff_t customaryRank(std::string_view key)
{
    constexpr std::array<std::string_view, 7> order{"params", "sliders", "defines", "buffers",
                                                    "images", "steps",   "checks"};
    return std::ranges::find(order, key) - order.begin();
}

std::size_t placeOfTopSection(const Value& root, std::string_view text, const std::string& key)
{
    std::size_t place = text.size() + (withoutBom(text).empty() || text.ends_with('\n') ? 0 : 1);
    for (const Value& child : root.children)
        if (customaryRank(child.key) > customaryRank(key) && !TomlLayout::sectionsOf(child).empty())
            place = std::min(place, TomlLayout(text).spanOfSections(child).begin);
    return place;
}

/// Rewrites the headers of `item` and all below it as if it stood at `path`.
void rewriteHeaders(const Value& item, const TomlPath& path, std::vector<TomlEditor::Splice>& splices)
{
    if (item.notation == Value::Notation::Section) {
        const std::string header = "[" + dottedKeys(path) + "]";
        splices.push_back({item.begin, item.end, isIndex(path.back()) ? "[" + header + "]" : header});
    }
    if (!item.isInline())
        for (const Value& child : item.children)
            rewriteHeaders(child, path / (item.isList() ? TomlKey(std::size_t{0}) : TomlKey(child.key)), splices);
}

std::string spliced(const TomlLayout& layout, TomlLayout::Span span, std::vector<TomlEditor::Splice> splices)
{
    std::ranges::stable_sort(splices, {}, &TomlEditor::Splice::begin);
    std::string text;
    std::size_t at = span.begin;
    for (const TomlEditor::Splice& splice : splices) {
        if (splice.begin < span.begin || splice.end > span.end)
            continue;
        if (splice.begin > at)
            text += layout.textOf({at, splice.begin});
        text += splice.text;
        at = std::max(at, splice.end);
    }
    return at < span.end ? text + layout.textOf({at, span.end}) : text;
}

} // namespace

Result<TomlEditor> TomlEditor::open(std::string text, const std::string& path)
{
    TomlEditor editor;
    editor.m_root = CLYDE_TRY(parseToml(path, text));
    editor.m_text = std::move(text);
    return editor;
}

std::string TomlEditor::plainText(const TomlPath& path) const
{
    const Value* item = find(path);
    return item ? item->plainText() : "";
}

std::string TomlEditor::notationOf(const Value& item) const
{
    if (item.isInline())
        return m_text.substr(item.begin, item.end - item.begin);
    TomlEntries entries;
    std::vector<std::string> elements;
    for (const Value& child : item.children) {
        if (item.isList())
            elements.push_back(notationOf(child));
        else
            entries.emplace_back(child.key, notationOf(child));
    }
    return item.isList() ? tomlList(elements) : tomlTable(entries);
}

Result<> TomlEditor::apply(std::vector<Splice> splices)
{
    const TomlLayout layout(m_text);
    const bool isUnended = !withoutBom(m_text).empty() && !m_text.ends_with('\n');
    std::string text = spliced(layout, {0, m_text.size() + (isUnended ? 1 : 0)}, std::move(splices));
    if (isUnended && text.ends_with('\n'))
        text.resize(text.size() - (text.ends_with("\r\n") ? 2 : 1));
    *this = CLYDE_TRY(open(std::move(text), path()));
    return {};
}

Result<> TomlEditor::set(const TomlPath& path, const std::string& value)
{
    const Value* item = find(path);
    if (item && item->isInline())
        return apply({{item->begin, item->end, value}});
    const std::size_t depth = depthPresent(m_root, path);
    if (path.empty() || isIndex(path.back()) || std::ranges::any_of(std::span(path).subspan(depth), isIndex))
        return fail("'{}' has no such element to set", dottedKeys(path));
    if (item) {
        TomlEditor edited = *this;
        CLYDE_TRY(edited.remove(path));
        CLYDE_TRY(edited.set(path, value));
        *this = std::move(edited);
        return {};
    }
    const TomlEntries entry{{std::get<std::string>(path.back()), value}};
    const bool amongHeaders = depth == 0 || find(firstKeys(path, depth))->notation == Value::Notation::Implicit;
    if (amongHeaders || depth + 1 == path.size())
        return addEntries(parentOf(path), entry);
    return set(parentOf(path), tomlTable(entry));
}

bool TomlEditor::takesSections(const TomlPath& path) const
{
    const TomlPath present = firstKeys(path, depthPresent(m_root, path));
    const Value::Notation notation = find(present)->notation;
    return notation == Value::Notation::Section || notation == Value::Notation::Implicit ||
           (notation == Value::Notation::SectionList && present.size() == path.size());
}

Result<> TomlEditor::addEntries(const TomlPath& table, const TomlEntries& entries)
{
    const Value* item = find(table);
    if (item && !item->isTable())
        return fail("'{}' is not a table", dottedKeys(table));
    if (entries.empty())
        return {};
    if (item && item->notation != Value::Notation::Implicit)
        return insertEntries(table, entries);
    if (!takesSections(table))
        return set(table, tomlTable(entries));
    const std::string_view newline = TomlLayout(m_text).newline();
    return insertSection(table, fmt::format("[{}]{}{}", dottedKeys(table), newline, entryLines(entries, "", newline)));
}

Result<> TomlEditor::insertEntries(const TomlPath& table, const TomlEntries& entries)
{
    const TomlLayout layout(m_text);
    const TomlPath ownerPath = ownerOf(m_root, table);
    const Value& owner = *find(ownerPath);
    const std::string prefix = ownerPath == table ? "" : dottedKeys(table, ownerPath.size()) + ".";
    if (owner.isInline()) {
        std::vector<std::string> pieces;
        for (const auto& [key, value] : entries)
            pieces.push_back(prefix + tomlKey(key) + " = " + value);
        return apply(layout.appendInline(owner, pieces));
    }
    const std::vector<const Value*> present = TomlLayout::entriesOf(*find(table));
    const Value& last = present.empty() ? owner : *present.back();
    const std::size_t place = &last == &m_root ? layout.lineStart(0) : layout.nextLine(last.end);
    return apply({{place, place, entryLines(entries, layout.indentAt(last.begin) + prefix, layout.newline())}});
}

Result<> TomlEditor::insertSection(const TomlPath& path, const std::string& text)
{
    const TomlLayout layout(m_text);
    const std::size_t depth = depthPresent(m_root, path);
    const std::size_t place = depth == 0 ? placeOfTopSection(m_root, m_text, dottedKeys(firstKeys(path, 1)))
                                         : layout.spanOfSections(*find(firstKeys(path, depth))).end;
    return apply({layout.insertParagraph(place, text)});
}

Result<> TomlEditor::replace(std::span<const std::pair<const Value*, std::string>> values)
{
    std::vector<Splice> splices;
    for (const auto& [item, value] : values)
        splices.push_back({item->begin, item->end, value});
    return splices.empty() ? Result<>() : apply(std::move(splices));
}

Result<> TomlEditor::rename(const TomlPath& path, const std::string& key)
{
    const Value* item = find(path);
    if (!item || path.empty() || isIndex(path.back()))
        return fail("there is no key '{}'", dottedKeys(path));
    if (item->isInline())
        return apply({{item->keyBegin, item->keyEnd, tomlKey(key)}});
    if (find(parentOf(path) / key))
        return fail("'{}' is there already", key);
    TomlEditor edited = *this;
    CLYDE_TRY(edited.set(parentOf(path) / key, notationOf(*item)));
    CLYDE_TRY(edited.remove(path));
    *this = std::move(edited);
    return {};
}

Result<> TomlEditor::remove(const TomlPath& path)
{
    const Value* item = find(path);
    if (!item || path.empty())
        return {};
    if (find(ownerOf(m_root, parentOf(path)))->isInline())
        return removeInline(path);

    const TomlLayout layout(m_text);
    std::vector<Splice> splices;
    if (item->isInline() || item->notation == Value::Notation::Dotted)
        for (const Value* entry : item->isInline() ? std::vector{item} : TomlLayout::entriesOf(*item))
            splices.push_back({layout.lineStart(entry->begin), layout.nextLine(entry->end)});
    for (const Value* section : TomlLayout::sectionsOf(*item))
        splices.push_back(layout.removeLines(layout.spanOfSection(*section)));
    return apply(std::move(splices));
}

Result<> TomlEditor::removeInline(const TomlPath& path)
{
    const TomlPath owner = ownerOf(m_root, parentOf(path));
    if (const Value* item = find(path); item->isInline())
        return apply({TomlLayout(m_text).removeInline(*find(owner), *item)});
    while (const Value* dotted = find(path))
        CLYDE_TRY(apply({TomlLayout(m_text).removeInline(*find(owner), *TomlLayout::entriesOf(*dotted).back())}));
    return {};
}

Result<> TomlEditor::append(const TomlPath& list, const std::string& value)
{
    const Value* item = find(list);
    if (!item)
        return set(list, tomlList({value}));
    if (item->isScalar())
        return set(list, tomlList({notationOf(*item), value}));
    if (!item->isList() || !item->isInline())
        return fail("'{}' is not a list of values", dottedKeys(list));
    return apply(TomlLayout(m_text).appendInline(*item, {value}));
}

Result<> TomlEditor::appendTable(const TomlPath& list, const TomlEntries& entries)
{
    if (const Value* item = find(list); item && !item->isList())
        return fail("'{}' is not a list of tables", dottedKeys(list));
    if (!takesSections(list))
        return append(list, tomlTable(entries));
    const std::string_view newline = TomlLayout(m_text).newline();
    return insertSection(list, fmt::format("[[{}]]{}{}", dottedKeys(list), newline, entryLines(entries, "", newline)));
}

Result<> TomlEditor::appendCopy(const TomlPath& list, const TomlPath& table)
{
    const Value* item = find(table);
    if (!item || !item->isTable() || table.empty())
        return fail("'{}' is not a table", dottedKeys(table));
    const Value* target = find(list);
    if (item->notation != Value::Notation::Section || (target && !target->isList()) || !takesSections(list)) {
        TomlEntries entries;
        for (const Value& child : item->children)
            entries.emplace_back(child.key, notationOf(child));
        return appendTable(list, entries);
    }
    const TomlLayout layout(m_text);
    std::vector<Splice> headers;
    rewriteHeaders(*item, list / std::size_t{0}, headers);
    std::string text;
    for (const Value* section : TomlLayout::sectionsOf(*item))
        text.append(text.empty() ? "" : layout.newline()) += spliced(layout, layout.spanOfSection(*section), headers);
    return insertSection(list, text);
}

Result<> TomlEditor::move(const TomlPath& list, std::size_t from, std::size_t to)
{
    const Value* item = find(list);
    if (!item || !item->isList() || std::max(from, to) >= item->children.size())
        return fail("'{}' has no such element to move", dottedKeys(list));
    const TomlLayout layout(m_text);
    std::vector<Splice> splices;
    std::vector<std::string> texts;
    for (std::size_t i = std::min(from, to); i <= std::max(from, to); ++i) {
        const Value& element = item->children[i];
        const auto span =
            element.isInline() ? TomlLayout::Span{element.begin, element.end} : layout.spanOfSections(element);
        splices.push_back({span.begin, span.end});
        texts.push_back(layout.textOf(span));
    }
    std::rotate(texts.begin(), from < to ? texts.begin() + 1 : texts.end() - 1, texts.end());
    for (std::size_t i = 0; i < splices.size(); ++i)
        splices[i].text = std::move(texts[i]);
    return apply(std::move(splices));
}

} // namespace clyde
