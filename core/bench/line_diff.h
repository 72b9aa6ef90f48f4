#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clyde {

struct DiffLine {
    enum class Kind : char { Same = ' ', Removed = '-', Added = '+' };

    Kind kind = Kind::Same;
    std::string_view text; ///< without its line end
};

/// Every line of both texts, in order, with as few removed and added as can be found quickly.
std::vector<DiffLine> diffLines(std::string_view before, std::string_view after);

/// The changed lines with three of context, under "@@" headings. Empty if no line differs.
std::string unifiedDiff(std::string_view before, std::string_view after);

} // namespace clyde
