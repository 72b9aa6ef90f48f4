#pragma once

#include "base/text.h"
#include "source/c_tokens.h"
#include "source/program_source.h"

#include <map>
#include <span>
#include <string>
#include <vector>

namespace clyde {

/// The lines and tokens of a file that outlives it.
class IndexedFile {
public:
    explicit IndexedFile(const SourceFile& file);

    const std::string& path() const { return m_file.path; }
    std::string_view text() const { return m_file.text; }
    const LineIndex& lines() const { return m_lines; }
    std::span<const Token> tokens() const { return m_tokens; }
    std::span<const Token> tokensOnLine(int line) const;
    /// The index of the token that holds `at`, or else of the next one.
    std::size_t tokenIndexAt(const SourceLocation& at) const;
    /// The token that holds `at`, or null.
    const Token* tokenAt(const SourceLocation& at) const;
    /// The place of `part`, which is a view into text(), cut at the end of its first line.
    SourceLocation locate(std::string_view part) const;

private:
    const SourceFile& m_file;
    LineIndex m_lines;
    std::vector<Token> m_tokens;
};

/// Indexes the files of a program that outlives it, each when it is first needed.
class ProgramIndex {
public:
    explicit ProgramIndex(const ProgramSource& program);

    const ProgramSource& program() const { return m_program; }
    /// Null for a file that is not the program's.
    const IndexedFile* find(std::string_view path);
    /// The sources, then the headers.
    std::vector<const IndexedFile*> files();
    /// The place of `part`, if it is a view into one of the files.
    SourceLocation locate(std::string_view part);

private:
    const ProgramSource& m_program;
    std::map<std::string, IndexedFile, std::less<>> m_files;
};

/// The text from the first of `tokens` to the last, which are all from one file.
std::string_view textOf(std::span<const Token> tokens);

/// The index of the bracket that closes the one at `open`, or `tokens.size()`.
std::size_t closingBracket(std::span<const Token> tokens, std::size_t open);

} // namespace clyde
