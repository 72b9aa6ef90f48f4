#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace clyde {

/// Byte offsets; `end` is past the last byte.
struct ByteRange {
    std::size_t start = 0;
    std::size_t end = 0;

    std::size_t size() const { return end - start; }
    bool operator==(const ByteRange&) const = default;
};

/// At `offset`, `removed` bytes gave way to `inserted` others.
struct TextEdit {
    std::size_t offset = 0;
    std::size_t removed = 0;
    std::size_t inserted = 0;
};

/// The one edit that turns `from` into `to`, splitting no character and no CRLF.
TextEdit smallestEdit(std::string_view from, std::string_view to);

/// Where `range` lies after `edit`. Text inserted at either end stays outside it.
ByteRange follow(ByteRange range, const TextEdit& edit);
/// Whether `edit` changes `range`, or the text right beside it.
bool touches(const TextEdit& edit, ByteRange range);

/// The commonest line end in `text`, or LF.
std::string_view lineEndOf(std::string_view text);
std::string withLineEnds(std::string_view text, std::string_view lineEnd);

} // namespace clyde
