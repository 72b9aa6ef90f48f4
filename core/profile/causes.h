#pragma once

// What makes a launch slow, and what it would be without.

#include "profile/gpu_model.h"

namespace clyde {

enum class Cause {
    Uncoalesced,
    BankConflict,
    Divergence,
    DoublePrecision,
    PrivateArray,
    AtomicContention,
    Reuse,
    GroupSize,
    SmallLaunch,
    Transfers
};

/// "uncoalesced", "bank-conflict", ...
std::string_view nameOf(Cause cause);

/// Whether a part of the code has the cause.
bool suffersFrom(Cause cause, const CountedWork& work, const LaunchCounts& counts);
bool suffersFrom(Cause cause, const CountedAccess& access, const LaunchCounts& counts);

/// How many times a work-group reads each byte of a buffer, leaving out what the lanes of one request share.
double reuseOf(const std::string& buffer, const LaunchCounts& counts);

/// Makes a launch what it would be with the cause removed.
void cure(Cause cause, ModelledLaunch& launch);

} // namespace clyde
