#pragma once

// How near is near enough, where a check does not say. resources/export repeats this for programs that have no Clyde.

#include "data/compare.h"
#include "data/statistics.h"

namespace clyde {

/// For each floating column, a share of the expected value plus the same share of that column's scale.
Tolerance defaultTolerance(const Array& expected, ColumnRange columns);

/// No wider than defaultTolerance(), and nearly always the same in effect. It reads only a sample.
Tolerance sampledTolerance(const Array& expected, ColumnRange columns);

Tolerance defaultToleranceOfSum(const Number& expected, const Statistics& terms);

/// An output that a run left untouched must meet this too: it is right only if nothing was to be done.
Tolerance untouchedTolerance();

/// What holds between two results that are each within `tolerance` of the truth.
Tolerance doubled(Tolerance tolerance);

/// For each column, a tolerance under which `before` differs from `after`, where the default one would miss some kind
/// of change: a small update to large values, or small values among large ones.
std::vector<std::optional<Tolerance>> tolerancesForChanges(const Array& before, const Array& after);

} // namespace clyde
