#pragma once

#include "base/result.h"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace clyde {

/// "unknown WHAT 'NAME'", with the nearest of the `known` names, or else a list of them.
tl::unexpected<Error> unknownName(std::string_view what, std::string_view name, const std::vector<std::string>& known,
                                  const SourceLocation& location = {});

/// The name that `projection` gives for each item.
template <typename Range, typename Projection = std::identity>
std::vector<std::string> namesOf(const Range& items, Projection projection = {})
{
    std::vector<std::string> names;
    names.reserve(std::size(items));
    for (const auto& item : items)
        names.emplace_back(std::invoke(projection, item));
    return names;
}

} // namespace clyde
