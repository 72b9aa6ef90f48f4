#pragma once

// Names that an experiment leaves to its source, such as the TILE of `#define TILE 16`.

#include "device/device_info.h"
#include "experiment/experiment.h"

#include <set>

namespace clyde {

using NameSet = std::set<std::string, std::less<>>;
/// Each with a place that uses it.
using PlacedNames = std::map<std::string, SourceLocation>;

NameSet namesIn(const PlacedNames& placed);

/// The names that its expressions use, and that neither it nor Clyde declares.
NameSet undeclaredNames(const Experiment& experiment);

/// The names of the form `len(x)` and `shape(x, 0)` in its expressions.
PlacedNames bufferSizesUsed(const Experiment& experiment);

/// The names that its loops give their passes.
NameSet countersOf(const Experiment& experiment);

/// The undeclared names, and the macros of `program` that its formulas use.
NameSet namesWantedFromSource(const Experiment& experiment, const ProgramSource& program);

/// `names`, and the params and defines whose values depend on any of them.
NameSet withDependents(NameSet names, const Experiment& experiment);

bool usesAnyOf(const Expression& expression, const NameSet& names);

/// As evaluateScope(), without the params that have to wait for the source's names or the sizes of buffers.
Result<Scope> evaluateScopeBeforeBuild(const Experiment& experiment, const DeviceInfo& device);

} // namespace clyde
