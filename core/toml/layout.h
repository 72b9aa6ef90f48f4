#pragma once

#include "toml/editor.h"

#include <optional>

namespace clyde {

/// Where the parts of a TOML text lie, and the splices that add or remove them.
/// Its last line counts as ended, so offsets reach one past the text if that lacks a line end.
class TomlLayout {
public:
    using Splice = TomlEditor::Splice;

    struct Span {
        std::size_t begin = 0;
        std::size_t end = 0;
    };

    explicit TomlLayout(std::string_view text) : m_text(text) {}

    std::string_view newline() const;
    /// Lines in the span keep or gain their line end.
    std::string textOf(Span span) const;
    std::size_t lineStart(std::size_t offset) const;
    std::size_t nextLine(std::size_t offset) const;

    /// The values written directly in a list or table, through dotted keys too, in the order of the text.
    static std::vector<const Value*> entriesOf(const Value& table);
    /// The item, if it has a header, and all below it that have one, in the order of the text.
    static std::vector<const Value*> sectionsOf(const Value& item);

    /// A section's header and entries, with the comments right above it.
    Span spanOfSection(const Value& section) const;
    /// From the first line to the last of an item that has sections.
    Span spanOfSections(const Value& item) const;

    /// Adds pieces to a list or inline table.
    std::vector<Splice> appendInline(const Value& container, const std::vector<std::string>& pieces) const;
    /// Removes one of entriesOf(container), with its key and comma.
    Splice removeInline(const Value& container, const Value& entry) const;
    /// Removes lines, and the blank one before them if no entry follows.
    Splice removeLines(Span span) const;
    /// Puts whole lines at the start of a line, apart from their neighbours.
    Splice insertParagraph(std::size_t offset, const std::string& lines) const;
    /// The blanks that start the line of `offset`.
    std::string indentAt(std::size_t offset) const;

private:
    std::size_t skipTrivia(std::size_t offset) const;
    std::optional<std::size_t> commaAfter(std::size_t offset) const;
    std::string_view lineAt(std::size_t offset) const;

    std::string_view m_text;
};

} // namespace clyde
