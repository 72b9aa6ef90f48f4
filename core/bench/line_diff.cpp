#include "bench/line_diff.h"

#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace clyde {
namespace {

using Lines = std::span<const std::string_view>;
using LineKind = DiffLine::Kind;

std::vector<std::string_view> linesOf(std::string_view text)
{
    const LineIndex index(text);
    std::vector<std::string_view> lines;
    for (int number = 1; number <= index.lineCount(); ++number)
        lines.push_back(index.line(number));
    if (!lines.empty() && lines.back().empty())
        lines.pop_back();
    return lines;
}

void addLines(std::vector<DiffLine>& diff, LineKind kind, Lines lines)
{
    for (const std::string_view line : lines)
        diff.push_back({kind, line});
}

/// By the longest common subsequence. Stretches too long for its table are replaced whole.
void addChangedStretch(std::vector<DiffLine>& diff, Lines before, Lines after)
{
    constexpr std::size_t largestTable = 16 << 20;
    const std::size_t width = after.size() + 1;
    std::size_t i = 0;
    std::size_t j = 0;
    if ((before.size() + 1) * width <= largestTable) {
        std::vector<std::uint16_t> common((before.size() + 1) * width);
        const auto at = [&](std::size_t row, std::size_t column) -> auto&
        {
            return common[row * width + column];
        };
        for (std::size_t row = before.size(); row-- > 0;)
            for (std::size_t column = after.size(); column-- > 0;)
                at(row, column) = before[row] == after[column] ? std::uint16_t(at(row + 1, column + 1) + 1)
                                                               : std::max(at(row + 1, column), at(row, column + 1));
        while (i < before.size() && j < after.size()) {
            const LineKind kind = before[i] == after[j]          ? LineKind::Same
                                  : at(i + 1, j) >= at(i, j + 1) ? LineKind::Removed
                                                                 : LineKind::Added;
            diff.push_back({kind, kind == LineKind::Added ? after[j] : before[i]});
            i += kind == LineKind::Added ? 0 : 1;
            j += kind == LineKind::Removed ? 0 : 1;
        }
    }
    addLines(diff, LineKind::Removed, before.subspan(i));
    addLines(diff, LineKind::Added, after.subspan(j));
}

} // namespace

std::vector<DiffLine> diffLines(std::string_view before, std::string_view after)
{
    const std::vector<std::string_view> old = linesOf(before);
    const std::vector<std::string_view> now = linesOf(after);
    const std::size_t head = std::ranges::mismatch(old, now).in1 - old.begin();
    std::size_t tail = 0;
    while (head + tail < std::min(old.size(), now.size()) && old[old.size() - 1 - tail] == now[now.size() - 1 - tail])
        ++tail;
    std::vector<DiffLine> diff;
    addLines(diff, LineKind::Same, Lines(old).first(head));
    addChangedStretch(diff, Lines(old).subspan(head, old.size() - head - tail),
                      Lines(now).subspan(head, now.size() - head - tail));
    addLines(diff, LineKind::Same, Lines(old).last(tail));
    return diff;
}

std::string unifiedDiff(std::string_view before, std::string_view after)
{
    constexpr std::size_t context = 3;
    const std::vector<DiffLine> diff = diffLines(before, after);
    std::vector<bool> isShown(diff.size());
    for (std::size_t index = 0; index < diff.size(); ++index)
        if (diff[index].kind != LineKind::Same)
            for (std::size_t near = index - std::min(index, context); near <= index + context && near < diff.size();
                 ++near)
                isShown[near] = true;

    std::string text;
    std::size_t oldLines = 0;
    std::size_t newLines = 0;
    for (std::size_t index = 0; index < diff.size();) {
        const bool shows = isShown[index];
        const std::size_t oldStart = oldLines;
        const std::size_t newStart = newLines;
        std::string hunk;
        for (; index < diff.size() && isShown[index] == shows; ++index) {
            oldLines += diff[index].kind == LineKind::Added ? 0 : 1;
            newLines += diff[index].kind == LineKind::Removed ? 0 : 1;
            if (shows)
                hunk += fmt::format("{}{}\n", static_cast<char>(diff[index].kind), diff[index].text);
        }
        if (shows)
            text += fmt::format("@@ -{},{} +{},{} @@\n{}", std::min(oldStart + 1, oldLines), oldLines - oldStart,
                                std::min(newStart + 1, newLines), newLines - newStart, hunk);
    }
    return text;
}

} // namespace clyde
