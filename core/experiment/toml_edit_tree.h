#pragma once

#include "base/number.h"
#include "base/result.h"

#include <cstddef>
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

/// A value of a TOML document, with the bytes that it was written in.
struct TomlItem {
    enum class Kind {
        Scalar,
        List,          ///< [1, 2]
        InlineTable,   ///< { a = 1 }
        DottedTable,   ///< the a of a.b = 1
        Section,       ///< under its own [header] or [[header]]; also the whole document
        ImplicitTable, ///< the a of [a.b]
        SectionList,   ///< all the [[a]]
    };

    Kind kind = Kind::Scalar;
    std::string key;                                               ///< in its table
    std::variant<std::monostate, bool, Number, std::string> value; ///< of a scalar other than a date
    std::vector<TomlItem> children;                                ///< in the order of the text
    std::size_t begin = 0; ///< offsets of a scalar, list or inline table, or of a section's header
    std::size_t end = 0;
    std::size_t keyBegin = 0; ///< offsets of the last part of its key
    std::size_t keyEnd = 0;

    bool isList() const { return kind == Kind::List || kind == Kind::SectionList; }
    bool isTable() const { return kind != Kind::Scalar && !isList(); }
    /// Whether it is written in one piece, as the right side of a `=` is.
    bool isInline() const { return kind == Kind::Scalar || kind == Kind::List || kind == Kind::InlineTable; }

    /// Those of a list. A scalar stands for a list of one, as it does in an experiment.
    std::span<const TomlItem> elements() const;
    /// The item below this one, or null.
    const TomlItem* find(const TomlPath& path) const;
    const TomlItem* child(const TomlKey& key) const;

    /// A string's contents, a number or a boolean as one would type it into a form; otherwise "".
    std::string plainText() const;
};

/// Bytes that are not UTF-8, such as those of a Latin-1 comment, read as '?'.
Result<TomlItem> readTomlTree(std::string_view text);

} // namespace clyde
