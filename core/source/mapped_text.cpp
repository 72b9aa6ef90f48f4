#include "source/mapped_text.h"

#include <algorithm>

namespace clyde {
namespace {

/// The first that ends after `offset`.
auto stretchFrom(const std::vector<Stretch>& stretches, std::size_t offset)
{
    return std::ranges::upper_bound(stretches, offset, {}, [](const Stretch& one) { return one.offset + one.size; });
}

std::size_t hostOffsetIn(const Stretch& stretch, std::size_t offset)
{
    if (offset >= stretch.offset + stretch.size)
        return stretch.hostOffset + stretch.hostSize;
    return stretch.hostOffset +
           (stretch.size == stretch.hostSize && offset > stretch.offset ? offset - stretch.offset : 0);
}

} // namespace

std::optional<std::string> LiteralForm::spell(std::string_view text) const
{
    std::string spelled;
    for (const char c : text) {
        const bool needsEscape =
            spansLines ? c == '\\' && hasEscapes : c == '\n' || c == quote || (c == '\\' && hasEscapes);
        if (needsEscape && !hasEscapes)
            return std::nullopt;
        if (needsEscape)
            spelled += {'\\', c == '\n' ? 'n' : c};
        else
            spelled.append(doublesBraces && (c == '{' || c == '}') ? 2 : 1, c);
    }
    return spelled;
}

void MappedText::append(std::string_view bytes, std::size_t hostOffset, std::size_t hostSize, LiteralForm form)
{
    if (bytes.empty())
        return;
    Stretch* last = stretches.empty() ? nullptr : &stretches.back();
    if (last && last->size == last->hostSize && bytes.size() == hostSize && last->offset + last->size == text.size() &&
        last->hostOffset + last->hostSize == hostOffset)
        last->size = last->hostSize += hostSize;
    else
        stretches.push_back({text.size(), bytes.size(), hostOffset, hostSize, form});
    text += bytes;
}

void MappedText::append(const MappedText& other, std::size_t start, std::size_t end)
{
    const std::string_view bytes = other.text;
    end = std::min(end, bytes.size());
    for (auto one = stretchFrom(other.stretches, start); one != other.stretches.end() && one->offset < end; ++one) {
        const std::size_t from = std::max(start, one->offset);
        const std::size_t to = std::min(end, one->offset + one->size);
        text += bytes.substr(start, from - start);
        append(bytes.substr(from, to - from), hostOffsetIn(*one, from),
               hostOffsetIn(*one, to) - hostOffsetIn(*one, from), one->form);
        start = to;
    }
    text += bytes.substr(start, end - start);
}

HostRange findInHost(const std::vector<Stretch>& stretches, std::size_t start, std::size_t end)
{
    if (stretches.empty())
        return {};
    auto one = stretchFrom(stretches, start);
    // What is inserted right after some text belongs to it.
    if (one == stretches.end() ||
        (start == end && one != stretches.begin() && one[-1].offset + one[-1].size == start && one->offset > start))
        --one;
    HostRange range{hostOffsetIn(*one, start), hostOffsetIn(*one, end), one->form};
    for (++one; one != stretches.end() && one->offset < end; ++one) {
        range.isUnbroken = range.isUnbroken && one->hostOffset == range.end;
        range.end = std::max(range.end, hostOffsetIn(*one, end));
    }
    return range;
}

} // namespace clyde
