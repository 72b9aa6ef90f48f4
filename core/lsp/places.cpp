#include "lsp/places.h"

#include <QUrl>

namespace clyde::lsp {

std::string pathOf(const Json& uri)
{
    const std::string path = QUrl(QString::fromStdString(uri.get<std::string>())).toLocalFile().toStdString();
    return path.empty() ? path : absolutePath(path);
}

std::string uriOf(const std::string& path)
{
    return QUrl::fromLocalFile(QString::fromStdString(path)).toEncoded().toStdString();
}

Places::File& Places::fileAt(const std::string& path)
{
    const auto known = m_files.find(path);
    return (known != m_files.end() ? known : m_files.emplace(path, readText(path, m_unsaved).value_or("")).first)
        ->second;
}

std::size_t Places::offsetOf(const std::string& path, const Json& position)
{
    const File& file = fileAt(path);
    const int line = std::clamp(position.at("line").get<int>(), 0, file.lines.lineCount()) + 1;
    if (line > file.lines.lineCount())
        return file.text.size();
    const QString before =
        QString::fromUtf8(file.lines.line(line)).left(std::max(position.at("character").get<int>(), 0));
    return file.lines.offsetOf(line, int(before.toUcs4().size()) + 1);
}

SourceLocation Places::placeOf(const std::string& path, const Json& position)
{
    const std::size_t offset = offsetOf(path, position);
    return {path, fileAt(path).lines.lineAt(offset), fileAt(path).lines.columnAt(offset)};
}

Json Places::positionAt(const File& file, std::size_t offset)
{
    const int line = file.lines.lineAt(offset);
    const std::string_view before = std::string_view(file.text).substr(0, offset).substr(file.lines.offsetOf(line, 1));
    return {{"line", line - 1}, {"character", QString::fromUtf8(before).size()}};
}

Json Places::range(const SourceLocation& place)
{
    const File& file = fileAt(place.file);
    const int line = std::clamp(place.line, 1, file.lines.lineCount());
    const std::size_t start = file.lines.offsetOf(line, std::max(place.column, 1));
    const std::size_t size = place.column == 0 ? file.lines.line(line).size()
                                               : byteCount(std::string_view(file.text).substr(start), place.length);
    return {{"start", positionAt(file, start)}, {"end", positionAt(file, start + size)}};
}

Json Places::location(const SourceLocation& place)
{
    return {{"uri", uriOf(place.file)}, {"range", range(place)}};
}

Json Places::textEdit(const Replacement& edit)
{
    return {{"range", range(edit.range)}, {"newText", edit.text}};
}

Json Places::workspaceEdit(const std::vector<Replacement>& edits)
{
    Json changes = Json::object();
    for (const Replacement& edit : edits)
        changes[uriOf(edit.range.file)].push_back(textEdit(edit));
    return {{"changes", changes}};
}

} // namespace clyde::lsp
