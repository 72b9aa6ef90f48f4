#pragma once

#include "device/kernel_body.h"
#include "plan/plan.h"

namespace clyde {

/// Whether a local size would take an index past the end of an array that a kernel declares in local memory.
/// Ranges are estimates, so an index that seems to do that with the `usual` size too, or with one work-item, is let be.
bool overrunsLocalArrays(const KernelBody& body, const Sizes& local, const Sizes& usual);

} // namespace clyde
