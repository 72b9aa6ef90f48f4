#pragma once

#include "base/text.h"
#include "source/program_source.h"

#include <clang-c/Index.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clyde {

/// Copies and frees a string of libclang's.
std::string toString(CXString text);
std::vector<CXCursor> childrenOf(CXCursor parent);
/// A type or declaration as people write it: without `__private`, and with `global` for `__global`.
std::string plainSpelling(std::string text);
std::string spellingOf(CXType type);

using CompletionResults = std::unique_ptr<CXCodeCompleteResults, decltype(&clang_disposeCodeCompleteResults)>;

/// One translation unit: a program's sources joined. It speaks of places in the user's files.
class Unit {
public:
    /// `flags` are further CXTranslationUnit_Flags.
    explicit Unit(CXIndex index, unsigned flags = 0) : m_index(index), m_flags(flags) {}

    /// Takes new text, which parse() or complete() will read. `appendix` follows the last source.
    void setProgram(ProgramSource program, const std::vector<std::string>& arguments, std::string_view appendix = {});
    /// A unit that reads other text, with further arguments.
    Unit withProgram(ProgramSource program, const std::vector<std::string>& arguments) const;
    /// Costs nothing if the text is as it was.
    Result<> parse();
    /// Completes at `offset` in the file `path`, as if `insertion` had been typed there.
    Result<CompletionResults> complete(const std::string& path, std::size_t offset, std::string_view insertion = {});

    const ProgramSource& program() const { return m_program; }
    CXTranslationUnit handle() const { return m_unit.get(); }
    /// The cursors at file scope that come from the user's files or the appendix.
    std::vector<CXCursor> ownCursors() const;

    /// Empty outside the user's files. In a macro's body, the place where the macro is used.
    SourceLocation locate(CXSourceLocation location) const;
    /// As above, with the length of the part on its first line.
    SourceLocation locate(CXSourceRange range) const;
    /// The token that starts at `location`.
    SourceLocation locateToken(CXSourceLocation location) const;
    /// The same where it is written, which may be in a macro's body.
    SourceLocation locateAsSpelled(CXSourceLocation location) const;
    /// The text of a range within one of the user's files.
    std::string_view textOf(CXSourceRange range) const;
    CXCursor cursorAt(const std::string& path, std::size_t offset) const;

private:
    struct Place {
        const SourceFile* file = nullptr;
        std::size_t offset = 0;
    };

    Place placeOf(CXSourceLocation location) const;
    /// The name by which clang knows the file that holds `path`, and the offset of `path` in it.
    std::pair<std::string, std::size_t> containerOf(const std::string& path) const;
    std::vector<CXUnsavedFile> unsavedFiles() const;
    const LineIndex& linesOf(const SourceFile& file) const;

    CXIndex m_index;
    unsigned m_flags;
    std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)> m_unit{
        nullptr, clang_disposeTranslationUnit};
    ProgramSource m_program;
    std::vector<std::string> m_arguments;
    std::string m_joined;
    std::vector<std::size_t> m_starts; ///< of each source in m_joined, then of the appendix
    bool m_isParsed = false;
    mutable std::map<const SourceFile*, LineIndex> m_lines;
};

} // namespace clyde
