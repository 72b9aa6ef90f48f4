#include "gui/forms/sheet.h"

#include "base/text.h"

#include <QRegularExpression>

#include <algorithm>

namespace clyde {
namespace {

std::vector<std::string> elementNotations(std::string_view typed)
{
    std::vector<std::string> elements;
    int depth = 0;
    std::size_t start = 0;
    for (std::size_t i = 0; i <= typed.size(); ++i) {
        const char c = i < typed.size() ? typed[i] : '\0';
        depth += c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
        if (i < typed.size() && (depth > 0 || (c != ',' && c != '\t' && c != '\n')))
            continue;
        if (std::string element = expressionNotation(typed.substr(start, i - start)); !element.empty())
            elements.push_back(std::move(element));
        start = i + 1;
    }
    return elements;
}

} // namespace

Sheet::Sheet(TomlEditor editor, std::string variant) : TomlEditor(std::move(editor)), m_variant(std::move(variant)) {}

TomlPath Sheet::inEffect(const TomlPath& path) const
{
    TomlPath own{"variants", m_variant};
    own.insert(own.end(), path.begin(), path.end());
    return find(own) ? own : path;
}

std::vector<std::string> Sheet::keysOf(const TomlPath& table) const
{
    std::vector<std::string> keys;
    if (const TomlItem* item = find(table); item && item->isTable())
        std::ranges::transform(item->children, std::back_inserter(keys), &TomlItem::key);
    return keys;
}

std::vector<std::string> Sheet::keysInEffect(const std::string& table) const
{
    std::vector<std::string> keys = keysOf({table});
    for (std::string& key : keysOf({"variants", m_variant, table}))
        if (!find({table, key}))
            keys.push_back(std::move(key));
    return keys;
}

std::size_t Sheet::lengthOf(const TomlPath& list) const
{
    const TomlItem* item = find(list);
    return item && item->isList() ? item->children.size() : 0;
}

std::vector<TomlPath> Sheet::elementsOf(const TomlPath& list) const
{
    std::vector<TomlPath> paths;
    if (const TomlItem* item = find(list))
        for (std::size_t i = 0; i < item->elements().size(); ++i)
            paths.push_back(item->isList() ? list / i : list);
    return paths;
}

std::vector<std::string> Sheet::memoryNames() const
{
    std::vector<std::string> names = keysOf({"buffers"});
    std::ranges::move(keysOf({"images"}), std::back_inserter(names));
    return names;
}

TomlPath Sheet::memoryPath(const std::string& name) const
{
    return {find({"images", name}) ? "images" : "buffers", name};
}

std::string Sheet::typedText(const TomlPath& path) const
{
    const auto typed = [this](const TomlItem& item) {
        return item.kind == TomlItem::Kind::Scalar && !std::holds_alternative<Number>(item.value) ? item.plainText()
               : item.kind == TomlItem::Kind::Scalar ? replaceAll(notationOf(item), "_", "")
                                                     : notationOf(item);
    };
    const TomlItem* item = find(path);
    if (!item || !item->isList())
        return item ? typed(*item) : "";
    std::string text;
    for (const TomlItem& element : item->children)
        text += (text.empty() ? "" : ", ") + typed(element);
    return text;
}

Result<> Sheet::setOrRemove(const TomlPath& path, const std::string& value)
{
    return value.empty() ? remove(path) : set(path, value);
}

std::string expressionNotation(std::string_view typed)
{
    typed = trimmed(typed);
    if (typed.starts_with('{') || typed.starts_with('[') || typed == "true" || typed == "false")
        if (const auto tree = readTomlTree(fmt::format("value = [{}]", typed)); tree && tree->children.size() == 1)
            return std::string(typed);
    return typed.empty() ? "" : tomlExpression(typed);
}

std::string stringNotation(std::string_view typed)
{
    return trimmed(typed).empty() ? "" : tomlString(trimmed(typed));
}

std::string listNotation(std::string_view typed)
{
    const std::vector<std::string> elements = elementNotations(typed);
    return elements.empty() ? "" : tomlList(elements);
}

std::string valueNotation(std::string_view typed)
{
    const std::vector<std::string> elements = elementNotations(typed);
    return elements.size() == 1 ? elements[0] : listNotation(typed);
}

std::string sizesNotation(std::string_view typed)
{
    static const QRegularExpression times(R"((?<=[\w)]) +x +(?=[\w(])|\x{D7}|\b[1-9]\d*\Kx(?=\d))");
    QString text = QString::fromUtf8(typed.data(), std::ssize(typed));
    for (QRegularExpressionMatch match; (match = times.match(text)).hasMatch();)
        text.replace(match.capturedStart(), match.capturedLength(), ",");
    return listNotation(text.toStdString());
}

} // namespace clyde
