#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clyde {

/// How a string literal spells its characters.
struct LiteralForm {
    char quote = 0; ///< none for a C++ raw string
    bool hasEscapes = false;
    bool spansLines = true;
    bool doublesBraces = false;

    /// What stands for `text` inside such a literal; nothing if it cannot hold that.
    std::optional<std::string> spell(std::string_view text) const;

    bool operator==(const LiteralForm&) const = default;
};

/// Bytes of a text, and the bytes of a host file that spell them. The sizes differ only for an escape.
struct Stretch {
    std::size_t offset = 0;
    std::size_t size = 0;
    std::size_t hostOffset = 0;
    std::size_t hostSize = 0;
    LiteralForm form;

    bool operator==(const Stretch&) const = default;
};

/// Text out of a host file's string literals. Bytes in no stretch are filling.
struct MappedText {
    std::string text;
    std::vector<Stretch> stretches; ///< in the order of `text`

    void append(std::string_view bytes, std::size_t hostOffset, std::size_t hostSize, LiteralForm form);
    void append(const MappedText& other, std::size_t start = 0, std::size_t end = std::string::npos);

    bool operator==(const MappedText&) const = default;
};

struct HostRange {
    std::size_t start = 0;
    std::size_t end = 0;
    LiteralForm form;
    bool isUnbroken = true; ///< it holds nothing else, such as the quotes between two literals
};

/// Where the bytes from `start` to `end` are spelled. Filling stands for the text after it, or at last for the end.
HostRange findInHost(const std::vector<Stretch>& stretches, std::size_t start, std::size_t end);

} // namespace clyde
