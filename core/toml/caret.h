#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clyde {

/// What surrounds a place in TOML text that may be half typed.
struct TomlCaret {
    enum class Role { Comment, Header, Key, Value };

    Role role = Role::Key;
    /// The keys that lead here, without indices. For a value, the last is its own.
    std::vector<std::string> keys;
    bool isInString = false;
    /// For each key that has been given a string before this place, the last one.
    std::map<std::string, std::string> strings;
};

/// `offset` is where a word starts or would start.
TomlCaret tomlCaretAt(std::string_view text, std::size_t offset);

} // namespace clyde
