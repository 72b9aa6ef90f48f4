#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clyde::html {

/// Any bytes as text of an element or of a quoted attribute.
std::string escaped(std::string_view text);

/// A row of cells, which are markup already.
std::string row(const std::vector<std::string>& cells, std::string_view tag = "td");

} // namespace clyde::html
