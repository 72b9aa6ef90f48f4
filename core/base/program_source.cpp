#include "base/program_source.h"

#include "base/c_tokens.h"
#include "base/text.h"

#include <algorithm>
#include <deque>
#include <set>

namespace clyde {
namespace {

constexpr std::size_t maxHeaderCount = 10'000;

/// A file whose last line ends in a backslash would swallow the next file's first line, hence the second line end.
std::string_view separatorAfter(std::string_view text)
{
    if (trimmed(text).ends_with('\\'))
        return "\n\n";
    return text.ends_with('\n') ? "" : "\n";
}

struct IncludeScan {
    std::vector<std::string> included;
    std::vector<std::string> macroValues; ///< the bodies of macros, and the arguments of computed includes
    bool hasComputedInclude = false;
};

std::string_view unquoted(std::string_view name)
{
    const bool quoted = name.size() >= 2 && (name.starts_with('"') || name.starts_with('<'));
    return quoted ? name.substr(1, name.size() - 2) : name;
}

IncludeScan scanIncludes(std::string_view text)
{
    IncludeScan scan;
    if (text.find("include") == std::string_view::npos && text.find("define") == std::string_view::npos)
        return scan;
    const std::vector<Token> tokens = tokenize(text);
    for (std::size_t first = 0, end = 0; first < tokens.size(); first = end) {
        for (end = first + 1; end < tokens.size() && !tokens[end].startsLine;)
            ++end;
        if (!tokens[first].inDirective || end - first < 3)
            continue;
        const auto textFrom = [&](std::size_t index) {
            const std::size_t stop = tokens[end - 1].offset + tokens[end - 1].text.size();
            return text.substr(tokens[index].offset, stop - tokens[index].offset);
        };
        const std::string_view directive = tokens[first + 1].text;
        if (directive == "define" && end - first > 3) {
            scan.macroValues.emplace_back(unquoted(textFrom(first + 3)));
        } else if (directive == "include" && tokens[first + 2].kind != Token::Kind::Identifier) {
            scan.included.emplace_back(
                unquoted(tokens[first + 2].text == "<" ? textFrom(first + 2) : tokens[first + 2].text));
        } else if (directive == "include") {
            scan.hasComputedInclude = true;
            if (end - first > 5)
                scan.macroValues.emplace_back(
                    unquoted(unquoted(textFrom(first + 3).substr(1, textFrom(first + 3).size() - 2))));
        }
    }
    return scan;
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

const SourceFile* ProgramSource::findFile(std::string_view path) const
{
    for (const auto* files : {&sources, &headers})
        if (const auto found = std::ranges::find(*files, path, &SourceFile::path); found != files->end())
            return &*found;
    return nullptr;
}

void collectHeaders(ProgramSource& program, const TextOverlay& overlay)
{
    std::deque<SourceFile> files(program.sources.begin(), program.sources.end());
    std::set<std::string> tried;
    const auto follow = [&](const std::string& name, const std::string& from) {
        std::vector<std::string> folders = program.includeFolders;
        folders.push_back(from);
        for (const std::string& folder : folders) {
            std::string path = resolvePath(folder, name);
            if (files.size() < maxHeaderCount && tried.insert(path).second)
                if (auto text = readText(path, overlay))
                    files.push_back({std::move(path), std::move(*text)});
        }
    };

    std::set<std::string> macroValues;
    for (const Define& define : program.defines)
        macroValues.emplace(unquoted(define.value));
    std::set<std::string> computingFolders;
    for (std::size_t scanned = 0; scanned < files.size();) {
        for (; scanned < files.size(); ++scanned) {
            const std::string folder = folderOf(files[scanned].path);
            const IncludeScan scan = scanIncludes(files[scanned].text);
            for (const std::string& name : scan.included)
                follow(name, folder);
            macroValues.insert(scan.macroValues.begin(), scan.macroValues.end());
            if (scan.hasComputedInclude)
                computingFolders.insert(folder);
        }
        for (const std::string& folder : computingFolders)
            for (const std::string& name : macroValues)
                follow(name, folder);
    }
    program.headers.assign(files.begin() + std::ssize(program.sources), files.end());
}

} // namespace clyde
