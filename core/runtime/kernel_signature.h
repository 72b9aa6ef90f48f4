#pragma once

#include "device/kernel_info.h"
#include "runtime/opencl.h"

namespace clyde {

/// The signature and limits of a kernel whose arguments are not set yet.
KernelInfo describeKernel(const cl::Kernel& kernel, const std::string& name, const cl::Device& device);

} // namespace clyde
