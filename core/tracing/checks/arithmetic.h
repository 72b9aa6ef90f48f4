#pragma once

#include "tracing/checks/ledger.h"

namespace clyde {

// Operations that the simulator carries out whatever their operands are.

/// Whether a scalar integer division or remainder has a divisor of zero. A vector's may be guarded by select().
bool dividesByZero(const llvm::Instruction& division, const oclgrind::WorkItem& item);
void reportDivisionByZero(const Site& site, Actor actor, Ledger& ledger);

/// Whether an instruction that subscriptsVector() has an index outside it.
bool hasStrayComponent(const llvm::Instruction& subscript, const oclgrind::WorkItem& item);
/// Reports that index. One that was computed becomes 0, since the simulator would reach into its own memory with it.
void catchStrayComponent(const Site& site, const oclgrind::WorkItem& item, Actor actor, Ledger& ledger);
void reportComponent(const Site& site, Actor actor, const char* verb, std::int64_t index, std::uint64_t width,
                     Ledger& ledger);

} // namespace clyde
