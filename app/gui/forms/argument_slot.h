#pragma once

#include "gui/forms/sheet.h"
#include "plan/kernel_info.h"

namespace clyde {

/// Where a step gives one parameter its argument: by name, by position, or by leaving it out.
struct ArgumentSlot {
    TomlPath step;
    KernelInfo kernel;
    std::size_t index = 0;

    const ParameterInfo& parameter() const { return kernel.parameters[index]; }
    /// The argument, or the part of it at `below`.
    TomlPath path(const Sheet& sheet, const TomlPath& below = {}) const;
    /// The buffer, param or expression that it names: the parameter's own name where it is left out.
    std::string text(const Sheet& sheet, const TomlPath& below = {}) const;
    /// The buffer or image that it names, or "".
    std::string memory(const Sheet& sheet) const;
    /// The param that it names, or "".
    std::string param(const Sheet& sheet, const TomlPath& below = {}) const;
    bool isBound(const Sheet& sheet) const;
    Result<> set(Sheet& sheet, const std::string& notation, const TomlPath& below = {}) const;
};

} // namespace clyde
