#include "diagnostics/program_index.h"

#include <algorithm>

namespace clyde {

IndexedFile::IndexedFile(const SourceFile& file) : m_file(file), m_lines(file.text), m_tokens(tokenize(file.text)) {}

std::span<const Token> IndexedFile::tokensOnLine(int line) const
{
    if (line < 1 || line > m_lines.lineCount())
        return {};
    return {std::ranges::lower_bound(m_tokens, m_lines.offsetOf(line, 1), {}, &Token::offset),
            std::ranges::lower_bound(m_tokens, m_lines.offsetOf(line + 1, 1), {}, &Token::offset)};
}

std::size_t IndexedFile::tokenIndexAt(const SourceLocation& at) const
{
    const auto endOf = [](const Token& token) { return token.offset + token.text.size(); };
    return std::ranges::upper_bound(m_tokens, m_lines.offsetOf(at.line, at.column), {}, endOf) - m_tokens.begin();
}

const Token* IndexedFile::tokenAt(const SourceLocation& at) const
{
    const std::size_t index = tokenIndexAt(at);
    const bool holds = index < m_tokens.size() && m_tokens[index].offset <= m_lines.offsetOf(at.line, at.column);
    return holds && at.column > 0 ? &m_tokens[index] : nullptr;
}

SourceLocation IndexedFile::locate(std::string_view part) const
{
    const auto offset = static_cast<std::size_t>(part.data() - m_file.text.data());
    const auto length = static_cast<int>(characterCount(part.substr(0, part.find_first_of("\r\n"))));
    return {path(), m_lines.lineAt(offset), m_lines.columnAt(offset), length};
}

ProgramIndex::ProgramIndex(const ProgramSource& program) : m_program(program) {}

const IndexedFile* ProgramIndex::find(std::string_view path)
{
    if (const auto found = m_files.find(path); found != m_files.end())
        return &found->second;
    const SourceFile* file = m_program.findFile(path);
    return file ? &m_files.emplace(file->path, *file).first->second : nullptr;
}

std::vector<const IndexedFile*> ProgramIndex::files()
{
    std::vector<const IndexedFile*> all;
    for (const auto* group : {&m_program.sources, &m_program.headers})
        for (const SourceFile& file : *group)
            all.push_back(find(file.path));
    return all;
}

SourceLocation ProgramIndex::locate(std::string_view part)
{
    for (const auto& [path, file] : m_files)
        if (std::less_equal()(file.text().begin(), part.begin()) && std::less_equal()(part.end(), file.text().end()))
            return file.locate(part);
    return {};
}

std::string_view textOf(std::span<const Token> tokens)
{
    return tokens.empty() ? std::string_view()
                          : std::string_view(tokens.front().text.begin(), tokens.back().text.end());
}

std::size_t closingBracket(std::span<const Token> tokens, std::size_t open)
{
    int depth = 0;
    for (std::size_t i = open; i < tokens.size(); ++i) {
        const char c = tokens[i].text[0];
        depth += c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
        if (depth <= 0)
            return i;
    }
    return tokens.size();
}

} // namespace clyde
