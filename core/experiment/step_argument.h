#pragma once

#include "device/kernel_info.h"
#include "experiment/document.h"

namespace clyde {

/// Those that a step sees, all at 0.
Counters countersAt(const ExperimentDocument& document, const TomlPath& step);

/// Whether a parameter that `args` leaves out takes what has its name. `declares` says if a top table has that name.
bool bindsByName(const ParameterInfo& parameter, const std::function<bool(const std::string& table)>& declares);

/// The kind of parameter that an argument's table is for, if its keys tell.
std::optional<ParameterKind> kindShownBy(const Value& argument);

/// Where a step gives one parameter its argument: by name, by position, or by leaving it out.
struct StepArgument {
    TomlPath step;
    KernelInfo kernel;
    std::size_t index = 0;

    const ParameterInfo& parameter() const { return kernel.parameters[index]; }
    /// The argument, or the part of it at `below`.
    TomlPath path(const ExperimentDocument& document, const TomlPath& below = {}) const;
    /// The buffer, param or expression that it names: the parameter's own name where it is left out.
    std::string text(const ExperimentDocument& document, const TomlPath& below = {}) const;
    /// The buffer or image that it names, or "".
    std::string memory(const ExperimentDocument& document) const;
    /// The param that it names, or "".
    std::string param(const ExperimentDocument& document, const TomlPath& below = {}) const;
    bool isBound(const ExperimentDocument& document) const;
    Result<> set(ExperimentDocument& document, const std::string& notation, const TomlPath& below = {}) const;
};

} // namespace clyde
