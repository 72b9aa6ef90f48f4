#include "gui/forms/notation.h"

#include "base/text.h"
#include "toml/editor.h"

#include <QRegularExpression>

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

std::string expressionNotation(std::string_view typed)
{
    typed = trimmed(typed);
    if (typed.starts_with('{') || typed.starts_with('[') || typed == "true" || typed == "false")
        if (const auto tree = parseToml({}, fmt::format("value = [{}]", typed)); tree && tree->children.size() == 1)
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
