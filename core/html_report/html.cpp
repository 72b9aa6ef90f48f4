#include "html_report/html.h"

#include <fmt/format.h>

#include <QString>

namespace clyde::html {

std::string escaped(std::string_view text)
{
    QString decoded = QString::fromUtf8(text);
    for (QChar& character : decoded)
        if (character.category() == QChar::Other_Control && character != '\t' && character != '\n' && character != '\r')
            character = QChar::ReplacementCharacter;
    return decoded.toHtmlEscaped().toStdString();
}

std::string row(const std::vector<std::string>& cells, std::string_view tag)
{
    std::string markup = "<tr>";
    for (const std::string& cell : cells)
        markup += fmt::format("<{0}>{1}</{0}>", tag, cell);
    return markup + "</tr>\n";
}

} // namespace clyde::html
