#pragma once

#include "source/host_strings.h"

namespace clyde {

struct KernelStrings {
    MappedText code;                   ///< as the host passes it to OpenCL
    std::vector<Unknowable> leftOut;   ///< why each further string that holds a kernel is not in `code`
    std::optional<Unknowable> refusal; ///< why there is no `code`, or why it lacks a wanted kernel

    bool empty() const { return code.text.empty() && !refusal; }
};

/// Joins the strings that hold kernels, with what the host adds to them. Where two cannot be in one program, the one
/// with a `wanted` kernel is taken, or else the first.
KernelStrings chooseKernelStrings(const HostStrings& strings, HostSyntax syntax,
                                  const std::vector<std::string>& wanted);

} // namespace clyde
