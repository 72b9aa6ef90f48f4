#pragma once

#include "capture/record/record.h"
#include "device/kernel_info.h"

namespace clyde {

/// A buffer or image that is to be checked.
struct CapturedOutput {
    std::string name;
    bool isImage = false;
    ElementType type;
    std::string before; ///< its data files, which are the same if it did not change
    std::string after;
};

/// A recorded launch's data and step as an experiment has them.
struct CapturedStep {
    std::string text;
    /// The files of each memory, before and after. They are the same where it did not change, and empty where it is not
    /// used.
    std::vector<std::pair<std::string, std::string>> dataFiles;
    std::vector<CapturedOutput> outputs; ///< none if the launch did not finish
    /// A kernel that calls the real one with overlapping parts of buffers, where the launch had those.
    std::string wrapper;
};

/// `parameters` has an entry for each argument, which is empty where the signature is not known.
Result<CapturedStep> captureStep(const recording::Launch& launch, const std::vector<ParameterInfo>& parameters,
                                 const TypeTable& types);

} // namespace clyde
