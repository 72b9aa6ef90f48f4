#include "source/program_source.h"

#include "base/text.h"

#include <algorithm>

namespace clyde {
namespace {

/// A file whose last line ends in a backslash would swallow the next file's first line, hence the second line end.
std::string_view separatorAfter(std::string_view text)
{
    if (trimmed(text).ends_with('\\'))
        return "\n\n";
    return text.ends_with('\n') ? "" : "\n";
}

} // namespace

std::string ProgramSource::joinedText() const
{
    std::string text;
    for (const SourceFile& source : sources)
        text.append(source.text).append(separatorAfter(source.text));
    return text;
}

SourceLocation ProgramSource::locateJoinedLine(int line) const
{
    for (const SourceFile& source : sources) {
        if (&source == &sources.back())
            return {source.path, line};
        const std::string text = source.text + std::string(separatorAfter(source.text));
        const int lines = LineIndex(text).lineCount() - 1;
        if (line <= lines)
            return {source.path, line};
        line -= lines;
    }
    return {};
}

std::vector<SourceFile> ProgramSource::writtenFiles() const
{
    std::vector<SourceFile> written;
    for (const auto* files : {&sources, &headers})
        for (const SourceFile& file : *files)
            written.push_back({file.path, file.written()});
    return written;
}

const SourceFile* ProgramSource::findFile(std::string_view path) const
{
    for (const auto* files : {&sources, &headers})
        if (const auto found = std::ranges::find(*files, path, &SourceFile::path); found != files->end())
            return &*found;
    return nullptr;
}

} // namespace clyde
