#include "diagnostics/log_places.h"

#include "base/wildcard.h"

#include <charconv>

namespace clyde {
namespace {

std::string withSlashes(std::string_view name)
{
    return replaceAll(name, "\\", "/");
}

std::string baseNameOf(std::string_view name)
{
    const std::string path = withSlashes(name);
    return path.substr(path.rfind('/') + 1);
}

bool namesNoFile(std::string_view name)
{
    constexpr std::string_view names[] = {"<built-in>", "<command line>", "<unknown>", "<scratch space>"};
    return std::ranges::find(names, name) != std::end(names);
}

bool namesHeader(std::string_view name)
{
    return matchAny({"*.h", "*.hh", "*.hpp", "*.clh", "*.cuh", "*.inc", "*.inl"}, lowerCase(name)).has_value();
}

bool namesDriversHeader(std::string_view name)
{
    return matchAny({"*opencl-c.h", "*opencl-c-base.h", "cl_kernel.h", "*/cl_kernel.h", "*/pocl/include/*",
                     "*/include/clc/*"},
                    withSlashes(name))
        .has_value();
}

/// Drivers give the text that they were handed a name that no person would.
bool looksGenerated(std::string_view name)
{
    const std::string base = baseNameOf(name);
    return base.find('.') == std::string::npos || matchAny({"input.cl", "tempfile_*", "OCL*"}, base);
}

std::optional<std::string> findMainName(std::span<const LogEntry> entries)
{
    std::optional<std::string> likeliest;
    for (const LogEntry& entry : entries) {
        const std::string& name = entry.includedFrom.empty() ? entry.place.file : entry.includedFrom.front().file;
        if (entry.place.line == 0 || namesNoFile(name) || namesHeader(name))
            continue;
        if (!entry.includedFrom.empty() || looksGenerated(name))
            return name;
        if (!likeliest)
            likeliest = name;
    }
    return likeliest;
}

/// The column in `line` of the caret, for a log that gives no column.
int columnOfCaret(const LogEntry& entry, std::string_view line)
{
    const std::string_view code = trimmed(line);
    const std::size_t quoted = entry.quote.find(code);
    const std::size_t caret = entry.caret.find('^');
    if (code.empty() || quoted == std::string::npos || caret == std::string::npos || caret < quoted)
        return 0;
    return static_cast<int>(code.data() - line.data() + caret - quoted) + 1;
}

} // namespace

LogPlaces::LogPlaces(std::span<const LogEntry> entries, ProgramIndex& index, bool foreign)
    : m_index(index), m_foreign(foreign), m_mainName(findMainName(entries))
{
    int line = 1;
    for (const SourceFile& source : index.program().sources) {
        m_firstLines.push_back(line);
        line += LineIndex(ProgramSource{{source}}.joinedText()).lineCount() - 1;
    }
    // Of the drivers tried, those that quote the source ignore #line, and the one that does not follows it.
    const bool numbersAreFollowed =
        std::ranges::all_of(entries, [](const LogEntry& entry) { return entry.caret.empty(); });
    if (std::ranges::any_of(entries, [](const LogEntry& entry) { return entry.place.line > 0; }))
        for (const IndexedFile* file : index.files())
            findRenumberings(*file, numbersAreFollowed);
}

void LogPlaces::findRenumberings(const IndexedFile& file, bool numbersAreFollowed)
{
    const auto tokens = file.tokens();
    std::string name;
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (!tokens[i].startsLine || tokens[i].text != "#" || tokens[i + 1].text != "line")
            continue;
        const int line = file.lines().lineAt(tokens[i].offset);
        if (!m_renumberings.empty() && m_renumberings.back().path == file.path())
            m_renumberings.back().endLine = line;
        if (i + 3 < tokens.size() && !tokens[i + 3].startsLine)
            name = replaceAll(tokens[i + 3].text, "\"", "");
        int number = 0;
        std::from_chars(tokens[i + 2].text.begin(), tokens[i + 2].text.end(), number);
        if (number > 0 && (numbersAreFollowed || !name.empty()))
            m_renumberings.push_back({file.path(), name, number, line + 1, file.lines().lineCount() + 1});
    }
}

std::optional<SourceLocation> LogPlaces::undoRenumbering(const SourceLocation& place)
{
    const NamedFile& named = identify(place.file);
    std::optional<SourceLocation> last;
    for (const Renumbering& range : m_renumberings) {
        const bool inMain = named.kind == NamedFile::Kind::Main &&
                            std::ranges::count(m_index.program().sources, range.path, &SourceFile::path) > 0;
        const bool sameFile = range.name.empty() ? inMain || named.path == range.path : range.name == place.file;
        const int offset = place.line - range.firstNumber;
        if (sameFile && offset >= 0 && offset < range.endLine - range.firstLine)
            last = SourceLocation{range.path, range.firstLine + offset};
    }
    return last;
}

SourceLocation LogPlaces::resolve(const SourceLocation& place, const LogEntry* entry)
{
    const NamedFile& named = identify(place.file);
    if (place.line == 0 || named.kind == NamedFile::Kind::Nowhere)
        return {};
    SourceLocation at =
        named.kind == NamedFile::Kind::Main ? lineInMain(place.line) : SourceLocation{named.path, place.line};
    at = undoRenumbering(place).value_or(at);
    at.column = place.column;
    const IndexedFile* file = m_index.find(at.file);
    if (!file)
        return at;

    // A driver may count a line end that it added.
    if (at.line == file->lines().lineCount() + 1)
        return file->locate(file->text().substr(file->text().size()));
    const std::string_view line = file->lines().line(at.line);
    if (at.column == 0 && entry)
        at.column = columnOfCaret(*entry, line);
    if (at.column > 0 && static_cast<std::size_t>(at.column) <= line.size() + 1)
        at.column = static_cast<int>(characterCount(line.substr(0, at.column - 1))) + 1;
    if (const Token* token = file->tokenAt(at); token && file->locate(token->text).column == at.column)
        at.length = file->locate(token->text).length;
    return at;
}

bool LogPlaces::isUsers(const SourceLocation& place)
{
    const NamedFile::Kind kind = identify(place.file).kind;
    return place.line > 0 &&
           (kind == NamedFile::Kind::Main || kind == NamedFile::Kind::Header || undoRenumbering(place));
}

const LogPlaces::NamedFile& LogPlaces::identify(const std::string& name)
{
    const auto found = m_names.find(name);
    return found != m_names.end() ? found->second : m_names.emplace(name, classify(name)).first->second;
}

LogPlaces::NamedFile LogPlaces::classify(const std::string& name) const
{
    if (namesNoFile(name))
        return {NamedFile::Kind::Nowhere};
    if (const SourceFile* header = findHeader(name))
        return {NamedFile::Kind::Header, header->path};
    const auto& sources = m_index.program().sources;
    if (name == m_mainName || looksGenerated(name) ||
        (sources.size() == 1 && baseNameOf(name) == fileNameOf(sources[0].path)))
        return {NamedFile::Kind::Main};
    return {m_foreign && !namesDriversHeader(name) ? NamedFile::Kind::Header : NamedFile::Kind::Drivers, name};
}

/// The file with that path, or else the header whose path ends most like it.
const SourceFile* LogPlaces::findHeader(const std::string& name) const
{
    const ProgramSource& program = m_index.program();
    if (const SourceFile* file = name.starts_with('/') ? program.findFile(absolutePath(name)) : nullptr)
        return file;
    if (looksGenerated(name) || namesDriversHeader(name))
        return nullptr;
    const std::string path = withSlashes(name);
    const SourceFile* best = nullptr;
    std::ptrdiff_t longest = 0;
    for (const SourceFile& header : program.headers) {
        const std::ptrdiff_t shared =
            std::mismatch(path.rbegin(), path.rend(), header.path.rbegin(), header.path.rend()).first - path.rbegin();
        if (shared > longest && baseNameOf(header.path) == baseNameOf(path)) {
            longest = shared;
            best = &header;
        }
    }
    return best;
}

SourceLocation LogPlaces::lineInMain(int line) const
{
    if (m_firstLines.empty())
        return {{}, line};
    const auto source = std::ranges::upper_bound(m_firstLines, line) - m_firstLines.begin() - 1;
    return {m_index.program().sources[source].path, line - m_firstLines[source] + 1};
}

} // namespace clyde
