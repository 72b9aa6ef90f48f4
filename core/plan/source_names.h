#pragma once

// Names that an experiment leaves to its source, such as the TILE of `#define TILE 16`.

#include "device/device_info.h"
#include "experiment/experiment.h"

#include <set>

namespace clyde {

using NameSet = std::set<std::string, std::less<>>;

/// The names that its expressions use, and that neither it nor Clyde declares.
NameSet undeclaredNames(const Experiment& experiment);

/// Those, and the macros of `program` that its formulas use.
NameSet namesWantedFromSource(const Experiment& experiment, const ProgramSource& program);

/// `names`, and the params and defines whose values depend on any of them.
NameSet withDependents(NameSet names, const Experiment& experiment);

bool usesAnyOf(const Expression& expression, const NameSet& names);

/// As evaluateScope(), without the params that have to wait for the source's names.
Result<Scope> evaluateScopeBeforeBuild(const Experiment& experiment, const DeviceInfo& device);

} // namespace clyde
