#pragma once

#include "language/unit.h"
#include "protocol/language_messages.h"

namespace clyde {

/// Text for Unit::setProgram() to append, so that clang resolves each of `names` as it would in the source.
Result<std::string> layoutAppendix(const std::vector<std::string>& names);

/// The layouts of `names`, from units that were parsed with layoutAppendix(names).
Result<std::vector<FoundLayout>> readLayouts(std::span<const Unit> units, const std::vector<std::string>& names);

} // namespace clyde
