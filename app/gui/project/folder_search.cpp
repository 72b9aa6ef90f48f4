#include "gui/project/folder_search.h"

#include "base/text.h"

#include <QDir>

#include <deque>

namespace clyde {
namespace {

constexpr std::uint64_t largestSearched = 8 << 20;
constexpr qsizetype longestExcerpt = 200;

QString excerptOf(const QString& line, qsizetype match)
{
    return line.mid(std::max<qsizetype>(0, match - longestExcerpt / 2), longestExcerpt).trimmed();
}

} // namespace

std::vector<std::string> filesBelow(const std::string& folder, const std::stop_token& stop)
{
    std::vector<std::string> files;
    std::deque<QString> waiting{QString::fromStdString(folder)};
    for (; !waiting.empty() && files.size() < mostFilesListed && !stop.stop_requested(); waiting.pop_front())
        for (const QFileInfo& entry :
             QDir(waiting.front()).entryInfoList(QDir::Files | QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name))
            if (!entry.isDir())
                files.push_back(entry.filePath().toStdString());
            else if (!entry.isSymLink() && !QFile::exists(entry.filePath() + "/CMakeCache.txt"))
                waiting.push_back(entry.filePath());
    return files;
}

std::vector<FoundText> searchFiles(const std::vector<std::string>& files, const TextOverlay& unsaved,
                                   const QRegularExpression& pattern, const std::stop_token& stop)
{
    std::vector<FoundText> found;
    for (auto file = files.begin(); file != files.end() && found.size() < mostMatchesListed && !stop.stop_requested();
         ++file) {
        const std::string text(
            withoutBom(unsaved.contains(*file) ? unsaved.at(*file) : readFile(*file, largestSearched).value_or("")));
        if (text.find('\0') != std::string::npos)
            continue;
        const LineIndex lines(text);
        for (int number = 1; number <= lines.lineCount() && found.size() < mostMatchesListed; ++number) {
            const QString line = QString::fromUtf8(lines.line(number));
            if (const QRegularExpressionMatch match = pattern.match(line); match.hasMatch())
                found.push_back({{*file, number, int(line.left(match.capturedStart()).toUcs4().size()) + 1},
                                 excerptOf(line, match.capturedStart())});
        }
    }
    return found;
}

std::vector<FoundText> withLines(const std::vector<SourceLocation>& places, const TextOverlay& unsaved)
{
    std::vector<FoundText> found;
    std::string text;
    std::optional<LineIndex> lines;
    for (const SourceLocation& place : places) {
        if (found.empty() || found.back().place.file != place.file)
            lines.emplace(text = readText(place.file, unsaved).value_or(""));
        found.push_back({place, excerptOf(QString::fromUtf8(lines->line(place.line)), place.column)});
    }
    return found;
}

} // namespace clyde
