#pragma once

#include "capture/record/record.h"
#include "plan/kernel_info.h"

namespace clyde {

/// A recorded launch's data, step and checks as an experiment has them.
struct CapturedStep {
    std::string text;
    /// The files of each memory, before and after. They are the same where it did not change, and empty where it is not
    /// used.
    std::vector<std::pair<std::string, std::string>> dataFiles;
    /// A kernel that calls the real one with overlapping parts of buffers, where the launch had those.
    std::string wrapper;
};

/// Where the recorded contents of a memory are, before or after the launch.
using DataPaths = std::function<std::string(std::size_t memory, bool isAfter)>;

/// `parameters` has an entry for each argument, which is empty where the signature is not known.
Result<CapturedStep> captureStep(const recording::Launch& launch, const std::vector<ParameterInfo>& parameters,
                                 const TypeTable& types, const DataPaths& dataPaths);

} // namespace clyde
