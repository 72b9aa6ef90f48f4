#pragma once

#include "base/number.h"
#include "base/result.h"

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace clyde {

/// Keys and array indices, from the top of a document.
using TomlKey = std::variant<std::string, std::size_t>;
using TomlPath = std::vector<TomlKey>;

TomlPath operator/(TomlPath path, TomlKey key);

/// A string from the file, and where it stands.
struct Word {
    std::string text;
    SourceLocation location;
};

/// A TOML value, with its place in the file and the bytes that it was written in.
struct Value {
    enum class Kind { Boolean, Number, Text, List, Table };
    enum class Notation {
        Inline,      ///< in one piece, as the right side of a `=` is
        Dotted,      ///< the a of a.b = 1
        Section,     ///< under its own [header] or [[header]]; also the whole document
        Implicit,    ///< the a of [a.b]
        SectionList, ///< all the [[a]]
    };

    Kind kind = Kind::Table;
    Number number; ///< a Boolean is 0 or 1
    std::string text;
    std::string key;             ///< in its table
    std::vector<Value> children; ///< in the order of the text
    SourceLocation location;
    SourceLocation keyLocation; ///< without the file

    Notation notation = Notation::Inline;
    std::size_t begin = 0; ///< offsets of an inline value, or of a section's header
    std::size_t end = 0;
    std::size_t keyBegin = 0; ///< offsets of the last part of its key
    std::size_t keyEnd = 0;

    bool isList() const { return kind == Kind::List; }
    bool isTable() const { return kind == Kind::Table; }
    bool isScalar() const { return !isList() && !isTable(); }
    bool isInline() const { return notation == Notation::Inline; }

    /// The children, if it is a list; if it is a table.
    std::span<const Value> items() const { return isList() ? children : std::span<const Value>(); }
    std::span<const Value> entries() const { return isTable() ? children : std::span<const Value>(); }
    /// As items(), but a scalar stands for a list of one.
    std::span<const Value> elements() const { return isScalar() ? std::span(this, 1) : items(); }

    /// A value below this one, or null.
    const Value* find(std::string_view name) const;
    const Value* find(std::size_t index) const { return index < items().size() ? &children[index] : nullptr; }
    const Value* at(const TomlPath& path) const;

    /// Its key, and where that stands.
    Word name() const { return {key, {location.file, keyLocation.line, keyLocation.column, keyLocation.length}}; }
    /// A scalar as one would type it into a form; otherwise "".
    std::string plainText() const;
    /// "a number", "a list", ..., for messages.
    std::string_view kindName() const;
};

/// The top table of a TOML file. Bytes that are not UTF-8, such as those of a Latin-1 comment, read as '?'.
Result<Value> parseToml(const std::string& path, std::string_view text);

} // namespace clyde
