#pragma once

#include "base/number.h"

#include <optional>
#include <string_view>

namespace clyde::drafting {

/// A value to start from, and the range of its slider.
struct Setting {
    Number value;
    Number min;
    Number max;
    Number step;
};

/// What an integer's name says that it is.
enum class Meaning { Width, Height, Depth, Count, Pitch, Offset, Setting, Unknown };

/// These take a parameter's name, or a path into one, such as "grid.width" or "size.x".
Meaning meaningOfInteger(std::string_view path);
Setting settingOfInteger(std::string_view path);
Setting settingOfFloat(std::string_view path);
bool soundsLikeOutput(std::string_view name);

} // namespace clyde::drafting
