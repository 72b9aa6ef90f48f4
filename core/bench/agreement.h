#pragma once

#include "bench/contender.h"

namespace clyde {

/// Compares the outputs of two that have run and kept them, and tells `contender` of each that differs.
void compareOutputs(Session& session, Contender& contender, Contender& baseline, Timeout timeout);

} // namespace clyde
