#pragma once

#include "toml/value.h"

#include <span>
#include <string>
#include <utility>
#include <vector>

namespace clyde {

/// Keys, unquoted, each with a value in TOML's notation.
using TomlEntries = std::vector<std::pair<std::string, std::string>>;

/// Values in TOML's notation.
std::string tomlString(std::string_view text);
/// An integer beyond TOML's 64 signed bits becomes a string, which experiments read as an expression.
std::string tomlNumber(const Number& number);
/// What a user typed: a number where it is one, else a string.
std::string tomlExpression(std::string_view typed);
std::string tomlList(const std::vector<std::string>& values);
std::string tomlTable(const TomlEntries& entries);
/// The key, quoted if it must be.
std::string tomlKey(std::string_view key);

/// Makes small edits to TOML text, and leaves every other byte as it is. New text follows the style around it.
/// An edit that fails changes nothing; one that succeeds ends the life of all items found before it.
class TomlEditor {
public:
    /// `path` is the file that locations name.
    static Result<TomlEditor> open(std::string text, const std::string& path = {});

    const std::string& path() const { return m_root.location.file; }
    const std::string& text() const { return m_text; }
    const Value& root() const { return m_root; }
    const Value* find(const TomlPath& path) const { return m_root.at(path); }
    /// Value::plainText() of the item at `path`; "" if there is none.
    std::string plainText(const TomlPath& path) const;
    /// The item as one value in TOML's notation.
    std::string notationOf(const Value& item) const;

    /// Gives `path` a value in TOML's notation, making the tables that lead to it.
    Result<> set(const TomlPath& path, const std::string& value);
    /// Adds new keys to a table, making it if need be: under a header of its own wherever one may stand.
    Result<> addEntries(const TomlPath& table, const TomlEntries& entries);
    /// Replaces many inline items at once. None may hold another.
    Result<> replace(std::span<const std::pair<const Value*, std::string>> values);
    /// Changes the last key of the path of an inline item.
    Result<> rename(const TomlPath& path, const std::string& key);
    /// Removes an item, if it is there, with the comments on its lines and those right above its headers.
    Result<> remove(const TomlPath& path);

    /// Add to the end of a list, making it if need be, even of a lone value.
    Result<> append(const TomlPath& list, const std::string& value);
    Result<> appendTable(const TomlPath& list, const TomlEntries& entries);
    /// As appendTable(), for a table of this document. Under headers, its comments go with it.
    Result<> appendCopy(const TomlPath& list, const TomlPath& table);
    /// Moves an element of a list so that its index becomes `to`.
    Result<> move(const TomlPath& list, std::size_t from, std::size_t to);

    /// Replaces the bytes [begin, end).
    struct Splice {
        std::size_t begin = 0;
        std::size_t end = 0;
        std::string text;
    };

private:
    TomlEditor() = default;

    Result<> apply(std::vector<Splice> splices);
    Result<> insertEntries(const TomlPath& table, const TomlEntries& entries);
    Result<> insertSection(const TomlPath& path, const std::string& text);
    Result<> removeInline(const TomlPath& path);
    bool takesSections(const TomlPath& path) const;

    std::string m_text;
    Value m_root;
};

} // namespace clyde
