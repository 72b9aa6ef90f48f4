#pragma once

#include "plan/plan.h"

namespace clyde {

/// What one function of a script returned.
struct ScriptArrays {
    std::string id;                              ///< no other arrays in this process have it
    std::map<std::string, Result<Bytes>> arrays; ///< as .npy files, by name
};

/// An experiment's script, as planning sees it. Asking again gives the same answer.
class Script {
public:
    virtual ~Script() = default;

    virtual Result<ScriptArrays> inputs(const Scope& scope) = 0;
    /// `plan` has its scope and its buffers.
    virtual Result<ScriptArrays> expected(const Plan& plan) = 0;
};

} // namespace clyde
