#pragma once

#include "plan/planner.h"

#include <string_view>

namespace clyde {

/// Whether Clyde can make an image for a parameter of this type.
bool isSupportedImageType(std::string_view parameterType);

/// Gives each image of the plan the kind of the parameters that it reaches, or else of its rank, and holds it to
/// the device's limits. The steps are planned and valid.
Result<> settleImageKinds(Plan& plan, const BuiltProgram& program);

} // namespace clyde
