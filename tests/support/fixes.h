#pragma once

#include "base/text.h"
#include "diagnostics/diagnostic.h"

#include <algorithm>

namespace clyde::test {

/// `text` after a fix whose replacements are all in it.
inline std::string withFix(const std::string& text, Fix fix)
{
    const LineIndex lines(text);
    std::string result = text;
    std::ranges::sort(fix.replacements, std::greater(),
                      [](const Replacement& edit) { return std::pair(edit.range.line, edit.range.column); });
    for (const auto& [range, replacement] : fix.replacements) {
        const std::size_t start = lines.offsetOf(range.line, range.column);
        result.replace(start, lines.offsetOf(range.line, range.column + range.length) - start, replacement);
    }
    return result;
}

} // namespace clyde::test
