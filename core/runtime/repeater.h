#pragma once

#include "runtime/launcher.h"

namespace clyde {

/// Does all the launches of a request that has `repeats`. `result` gets the step times of one pass.
Result<Samples> launchRepeatedly(const RunContext& run, Launcher& launcher, BufferSet& buffers, RunResult& result);

} // namespace clyde
