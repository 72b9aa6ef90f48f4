#pragma once

#include "tune/space.h"

namespace clyde {

/// The local sizes of the timed steps of a report that has a plan. Where a size is given by the name of a param or
/// a define, that is varied, so that all that depends on it follows. Where the steps are too many to vary one by one,
/// those that are alike share their sizes, and the lightest keep theirs.
Result<Space> spaceOfLocalSizes(const Experiment& experiment, const Overrides& overrides, const Report& prepared);

/// Gives the steps of `axis` a local size, and has a round_up() in their global sizes make a multiple of that.
Result<> setLocalSize(TomlEditor& editor, const Axis& axis, const Choice& size);

} // namespace clyde
