#pragma once

#include "base/number.h"
#include "base/result.h"

#include <string>
#include <string_view>
#include <vector>

namespace clyde {

struct Entry;

/// A TOML value with its place in the file.
struct Value {
    enum class Kind { Boolean, Number, Text, List, Table };

    Kind kind = Kind::Table;
    Number number; ///< a Boolean is 0 or 1
    std::string text;
    std::vector<Value> items;   ///< of a List
    std::vector<Entry> entries; ///< of a Table, in the file's order
    SourceLocation location;

    /// The value of a table's key, or null.
    const Value* find(std::string_view key) const;
    /// "a number", "a list", ..., for messages.
    std::string_view kindName() const;
};

/// A string from the file, and where it stands.
struct Word {
    std::string text;
    SourceLocation location;
};

struct Entry {
    Word key;
    Value value;
};

/// The top table of a TOML file. Comments may hold any bytes.
Result<Value> parseToml(const std::string& path, std::string_view text);

} // namespace clyde
