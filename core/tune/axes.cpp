#include "tune/axes.h"

#include "base/checked.h"

namespace clyde {

bool isFixedBy(const Overrides& overrides, const std::string& name)
{
    return std::ranges::count(overrides.settings, name, &Define::name) > 0 ||
           std::ranges::count(overrides.defines, name, &Define::name) > 0;
}

Axis::Kind kindOfName(const Experiment& experiment, const std::string& name)
{
    return hasSpecNamed(experiment.params, name) ? Axis::Kind::Param : Axis::Kind::Define;
}

Choice choiceOfNumber(const Number& number)
{
    return {number.toString(), tomlNumber(number), number};
}

Result<Space> spaceOfAxes(std::vector<Axis> axes, const std::string& variant)
{
    std::vector<std::uint64_t> extents(axes.size());
    std::ranges::transform(axes, extents.begin(), [](const Axis& axis) { return axis.choices.size(); });
    if (checkedProduct(extents).value_or(UINT64_MAX) > INT64_MAX)
        return failAt(axes.back().name.location, "these values make more than the limit of 2^63 configurations");
    return Space{std::move(axes), Grid(std::move(extents)), variant};
}

} // namespace clyde
