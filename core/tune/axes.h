#pragma once

// What the makers of a Space share.

#include "tune/space.h"

#include <algorithm>

namespace clyde {

template <typename Specs>
bool hasSpecNamed(const Specs& specs, const std::string& name)
{
    return std::ranges::any_of(specs, [&name](const auto& spec) { return spec.name.text == name; });
}

bool isFixedBy(const Overrides& overrides, const std::string& name);
Axis::Kind kindOfName(const Experiment& experiment, const std::string& name);
Choice choiceOfNumber(const Number& number);
Result<Space> spaceOfAxes(std::vector<Axis> axes, const std::string& variant);

} // namespace clyde
