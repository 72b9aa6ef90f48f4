#pragma once

#include "profile/causes.h"

namespace clyde {

/// What the lanes of one warp did, to draw.
struct WarpPicture {
    enum class Kind { Sectors, Banks, Lanes };

    Kind kind = Kind::Lanes;
    std::vector<std::int64_t> offsets; ///< in bytes, by lane; -1 for an idle one
    std::uint32_t size = 0;            ///< of each lane's access
};

struct Advice {
    Cause cause = Cause::Uncoalesced;
    Diagnostic finding; ///< a note; without a line where it concerns the launch
    double gain = 1;    ///< on a GPU, once the advice before it has been followed
    std::optional<WarpPicture> picture;
};

constexpr double leastGain = 1.1;

double timeOf(const Gpu& gpu, const std::vector<ModelledLaunch>& launches);

/// The most valuable first. `report` is that of the run, and `variant` its request's.
std::vector<Advice> rankAdvice(const Gpu& gpu, std::vector<ModelledLaunch> launches, const Report& report,
                               const std::string& variant);

} // namespace clyde
