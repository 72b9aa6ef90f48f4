#pragma once

#include "simulator/driver/objects.h"
#include "simulator/machine/launch.h"
#include "simulator/machine/sampler.h"
#include "system/bytes.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): OpenCL's headers name these
struct _cl_mem : clyde::sim::Object {
    std::span<std::byte> contents;
    clyde::Bytes storage; ///< empty where the contents are the host's
    std::optional<clyde::sim::Image> image;
};

struct _cl_sampler : clyde::sim::Object {
    clyde::sim::Sampler sampler;
};
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
