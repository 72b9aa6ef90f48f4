#pragma once

#include "protocol/runner_messages.h"
#include "runtime/program_store.h"

#include <functional>

namespace clyde {

/// What every part of one run works with.
struct RunContext {
    const OpenDevice& device;
    ProgramStore& programs;
    const ExecuteRequest& request;
    const Plan& plan;
    std::function<void(const RunnerMessage&)> notify;
};

} // namespace clyde
