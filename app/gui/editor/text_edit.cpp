#include "gui/editor/text_edit.h"

#include <algorithm>

namespace clyde {
namespace {

bool splitsAt(std::string_view text, std::size_t offset)
{
    return offset > 0 && offset < text.size() &&
           ((text[offset] & 0xC0) == 0x80 || (text[offset - 1] == '\r' && text[offset] == '\n'));
}

} // namespace

TextEdit smallestEdit(std::string_view from, std::string_view to)
{
    auto head = static_cast<std::size_t>(std::ranges::mismatch(from, to).in1 - from.begin());
    while (splitsAt(from, head) || splitsAt(to, head))
        --head;
    const std::size_t room = std::min(from.size(), to.size()) - head;
    std::size_t tail = 0;
    while (tail < room && from[from.size() - 1 - tail] == to[to.size() - 1 - tail])
        ++tail;
    while (tail > 0 && (splitsAt(from, from.size() - tail) || splitsAt(to, to.size() - tail)))
        --tail;
    return {head, from.size() - head - tail, to.size() - head - tail};
}

ByteRange follow(ByteRange range, const TextEdit& edit)
{
    const std::size_t editEnd = edit.offset + edit.removed;
    if (range.start >= editEnd)
        range.start = range.start - edit.removed + edit.inserted;
    else if (range.start > edit.offset)
        range.start = edit.offset + edit.inserted;
    if (range.end > editEnd)
        range.end = range.end - edit.removed + edit.inserted;
    else if (range.end > edit.offset)
        range.end = edit.offset;
    return {range.start, std::max(range.start, range.end)};
}

bool touches(const TextEdit& edit, ByteRange range)
{
    return edit.offset <= range.end && edit.offset + edit.removed >= range.start;
}

std::string_view lineEndOf(std::string_view text)
{
    std::ptrdiff_t pairs = 0;
    for (std::size_t at = 0; (at = text.find("\r\n", at)) != std::string_view::npos; at += 2)
        ++pairs;
    const std::ptrdiff_t feeds = std::ranges::count(text, '\n') - pairs;
    const std::ptrdiff_t returns = std::ranges::count(text, '\r') - pairs;
    return feeds >= std::max(pairs, returns) ? "\n" : pairs >= returns ? "\r\n" : "\r";
}

std::string withLineEnds(std::string_view text, std::string_view lineEnd)
{
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\r' && text[i] != '\n')
            result += text[i];
        else if (text.substr(i, 2) != "\r\n")
            result += lineEnd;
    }
    return result;
}

} // namespace clyde
