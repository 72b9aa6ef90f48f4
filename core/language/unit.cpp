#include "language/unit.h"

#include "diagnostics/builtins.h"
#include "protocol/clang_program.h"
#include "source/c_tokens.h"

#include <algorithm>

namespace clyde {
namespace {

/// In a folder that holds nothing, so that includes are searched for as a driver does.
constexpr const char* joinedPath = "/clyde-program/joined.cl";

/// The line and the column in bytes, as clang counts them.
std::pair<unsigned, unsigned> clangPosition(std::string_view text, std::size_t offset)
{
    const LineIndex lines(text);
    const int line = lines.lineAt(offset);
    return {line, offset - lines.offsetOf(line, 1) + 1};
}

} // namespace

std::string toString(CXString text)
{
    const char* characters = clang_getCString(text);
    std::string copy = characters ? characters : "";
    clang_disposeString(text);
    return copy;
}

std::vector<CXCursor> childrenOf(CXCursor parent)
{
    std::vector<CXCursor> children;
    clang_visitChildren(
        parent,
        [](CXCursor child, CXCursor, CXClientData data) {
            static_cast<std::vector<CXCursor>*>(data)->push_back(child);
            return CXChildVisit_Continue;
        },
        &children);
    return children;
}

std::string spellingOf(CXType type)
{
    return plainSpelling(toString(clang_getTypeSpelling(type)));
}

std::string plainSpelling(std::string text)
{
    for (const char* implied : {"__private ", " __private", "__private", "__generic "})
        text = replaceAll(text, implied, "");
    for (const std::string word : {"global", "local", "constant", "read_only", "write_only", "read_write"})
        text = replaceAll(text, "__" + word + " ", word + " ");
    for (const std::string word : {"char", "short", "int", "long"})
        text = replaceAll(text, "unsigned " + word, "u" + word);
    for (const int width : {2, 3, 4, 8, 16})
        text = replaceAll(text, fmt::format(" __attribute__((ext_vector_type({})))", width), std::to_string(width));
    return text;
}

void Unit::setProgram(ProgramSource program, const std::vector<std::string>& arguments, std::string_view appendix)
{
    if (arguments != m_arguments) {
        m_unit.reset();
        m_arguments = arguments;
    } else if (m_unit && program == m_program && std::string_view(m_joined).substr(m_starts.back()) == appendix) {
        return;
    }
    m_isParsed = false;
    m_lines.clear();
    m_program = std::move(program);
    m_joined.clear();
    m_starts = {0};
    for (const SourceFile& source : m_program.sources) {
        m_joined += ProgramSource{{source}}.joinedText();
        m_starts.push_back(m_joined.size());
    }
    m_joined += appendix;
}

Unit Unit::withProgram(ProgramSource program, const std::vector<std::string>& arguments) const
{
    std::vector<std::string> all = m_arguments;
    all.insert(all.end(), arguments.begin(), arguments.end());
    Unit other(m_index);
    other.setProgram(std::move(program), all);
    return other;
}

std::vector<CXUnsavedFile> Unit::unsavedFiles() const
{
    std::vector<CXUnsavedFile> files{{joinedPath, m_joined.data(), m_joined.size()}};
    for (const auto* group : {&m_program.sources, &m_program.headers})
        for (const SourceFile& file : *group)
            files.push_back({file.path.c_str(), file.text.data(), file.text.size()});
    return files;
}

Result<> Unit::parse()
{
    if (m_unit && m_isParsed)
        return {};
    std::vector<CXUnsavedFile> files = unsavedFiles();
    if (m_unit && clang_reparseTranslationUnit(handle(), files.size(), files.data(), CXReparse_None) != 0)
        m_unit.reset();
    if (!m_unit) {
        std::vector<const char*> words{"-nostdinc", "-fspell-checking", "-ferror-limit=0", "-fparse-all-comments"};
        for (const std::string& folder : clangIncludeFolders())
            words.insert(words.end(), {"-isystem", folder.c_str()});
        for (const std::string& argument : m_arguments)
            words.push_back(argument.c_str());
        m_unit.reset(clang_parseTranslationUnit(m_index, joinedPath, words.data(), static_cast<int>(words.size()),
                                                files.data(), files.size(),
                                                CXTranslationUnit_DetailedPreprocessingRecord | m_flags));
    }
    m_isParsed = m_unit != nullptr;
    if (!m_isParsed)
        return fail("clang could not read the program with these build options");
    return {};
}

Result<CompletionResults> Unit::complete(const std::string& path, std::size_t offset, std::string_view insertion)
{
    // Completion reads the text itself, so any earlier parse will do.
    if (!m_unit)
        CLYDE_TRY(parse());
    const auto [name, start] = containerOf(path);
    std::vector<CXUnsavedFile> files = unsavedFiles();
    const auto file = std::ranges::find(files, name, [](const CXUnsavedFile& f) { return std::string(f.Filename); });
    std::string text(file->Contents, file->Length);
    text.insert(start + offset, insertion);
    *file = {file->Filename, text.data(), text.size()};

    const auto [line, column] = clangPosition(text, start + offset + insertion.size());
    CompletionResults results(clang_codeCompleteAt(handle(), name.c_str(), line, column, files.data(), files.size(),
                                                   CXCodeComplete_IncludeMacros),
                              clang_disposeCodeCompleteResults);
    if (!results)
        return fail("clang could not complete here");
    return results;
}

std::vector<CXCursor> Unit::ownCursors() const
{
    std::vector<CXCursor> cursors = childrenOf(clang_getTranslationUnitCursor(handle()));
    std::erase_if(cursors, [](CXCursor cursor) {
        const CXSourceLocation location = clang_getCursorLocation(cursor);
        CXFile file = nullptr;
        clang_getExpansionLocation(location, &file, nullptr, nullptr, nullptr);
        return !file || clang_Location_isInSystemHeader(location);
    });
    return cursors;
}

std::pair<std::string, std::size_t> Unit::containerOf(const std::string& path) const
{
    for (std::size_t i = 0; i < m_program.sources.size(); ++i)
        if (m_program.sources[i].path == path)
            return {joinedPath, m_starts[i]};
    return {path, 0};
}

Unit::Place Unit::placeOf(CXSourceLocation location) const
{
    CXFile file = nullptr;
    unsigned offset = 0;
    clang_getFileLocation(location, &file, nullptr, nullptr, &offset);
    if (!file)
        return {};
    const std::string name = toString(clang_getFileName(file));
    if (name != joinedPath) {
        const SourceFile* header = m_program.findFile(absolutePath(name));
        return {header, header ? std::min<std::size_t>(offset, header->text.size()) : 0};
    }
    if (m_program.sources.empty())
        return {};
    const std::size_t index = std::upper_bound(m_starts.begin(), m_starts.end() - 1, offset) - m_starts.begin() - 1;
    const SourceFile& source = m_program.sources[index];
    return {&source, std::min(offset - m_starts[index], source.text.size())};
}

const LineIndex& Unit::linesOf(const SourceFile& file) const
{
    return m_lines.try_emplace(&file, file.text).first->second;
}

SourceLocation Unit::locate(CXSourceLocation location) const
{
    const Place place = placeOf(location);
    if (!place.file)
        return {};
    const LineIndex& lines = linesOf(*place.file);
    return {place.file->path, lines.lineAt(place.offset), lines.columnAt(place.offset)};
}

std::string_view Unit::textOf(CXSourceRange range) const
{
    const Place start = placeOf(clang_getRangeStart(range));
    const Place end = placeOf(clang_getRangeEnd(range));
    if (!start.file || start.file != end.file || end.offset < start.offset)
        return {};
    return std::string_view(start.file->text).substr(start.offset, end.offset - start.offset);
}

SourceLocation Unit::locate(CXSourceRange range) const
{
    SourceLocation location = locate(clang_getRangeStart(range));
    const std::string_view text = textOf(range);
    location.length = static_cast<int>(characterCount(text.substr(0, text.find_first_of("\r\n"))));
    return location;
}

SourceLocation Unit::locateToken(CXSourceLocation location) const
{
    constexpr std::size_t longestToken = 256;
    SourceLocation result = locate(location);
    if (const Place place = placeOf(location); place.file) {
        const std::vector<Token> tokens =
            tokenize(std::string_view(place.file->text).substr(place.offset, longestToken));
        if (!tokens.empty() && tokens[0].offset == 0)
            result.length = static_cast<int>(characterCount(tokens[0].text));
    }
    return result;
}

SourceLocation Unit::locateAsSpelled(CXSourceLocation location) const
{
    CXFile file = nullptr;
    unsigned offset = 0;
    clang_getSpellingLocation(location, &file, nullptr, nullptr, &offset);
    return file ? locateToken(clang_getLocationForOffset(handle(), file, offset)) : SourceLocation();
}

CXCursor Unit::cursorAt(const std::string& path, std::size_t offset) const
{
    const auto [name, start] = containerOf(path);
    CXFile file = clang_getFile(handle(), name.c_str());
    return clang_getCursor(handle(), clang_getLocationForOffset(handle(), file, start + offset));
}

} // namespace clyde
