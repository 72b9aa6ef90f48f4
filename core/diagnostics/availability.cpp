#include "diagnostics/availability.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

std::string versionName(int version)
{
    return fmt::format("{}.{}", version / 100, version / 10 % 10);
}

bool isExtension(std::string_view feature)
{
    return feature.starts_with("cl_");
}

bool offers(const Dialect& dialect, std::string_view feature)
{
    const auto lists = [&dialect](std::string_view name) { return std::ranges::count(dialect.extensions, name) > 0; };
    if (feature == "cl_khr_subgroups")
        return lists(feature) || lists("__opencl_c_subgroups") || lists("cl_intel_subgroups");
    // OpenCL C 2.0 requires what 3.0 made optional.
    return lists(feature) || (!isExtension(feature) && dialect.newestVersion / 100 == 2);
}

std::vector<std::string> lackedBy(const Dialect& dialect, const Needs& needs)
{
    std::vector<std::string> lacked = needs.features;
    std::erase_if(lacked, [&dialect](const std::string& feature) { return offers(dialect, feature); });
    return lacked;
}

bool meets(const Dialect& dialect, const Needs& needs)
{
    return dialect.newestVersion >= needs.version && lackedBy(dialect, needs).empty();
}

std::string pragmaFor(const Needs& needs)
{
    const auto extension = std::ranges::find_if(needs.features, isExtension);
    return extension == needs.features.end()
               ? ""
               : fmt::format(" Some compilers want `#pragma OPENCL EXTENSION {} : enable` first.", *extension);
}

std::string describeDevice(const Dialect& device, const Needs& needs)
{
    if (const std::vector<std::string> lacked = lackedBy(device, needs); !lacked.empty())
        return lacked[0].find("subgroup") != std::string::npos && !offers(device, "cl_khr_subgroups")
                   ? "This device has no sub-groups."
                   : fmt::format("This device does not have {}.", fmt::join(lacked, " or "));
    if (device.newestVersion < needs.version)
        return fmt::format("This device stops at OpenCL C {}.", versionName(device.newestVersion));
    if (device.version < needs.version)
        return fmt::format("This device has it, but the build is OpenCL C {}: use the option -cl-std=CL{}.",
                           versionName(device.version), versionName(device.newestVersion));
    return "This device says that it has it." + pragmaFor(needs);
}

std::string originOf(const Needs& needs)
{
    if (needs.features.empty())
        return "OpenCL C " + versionName(needs.version);
    if (isExtension(needs.features[0]))
        return "the extension " + needs.features[0];
    return fmt::format("OpenCL C {}, and in 3.0 is optional ({})", versionName(needs.version),
                       fmt::join(needs.features, ", "));
}

} // namespace

std::string describeAvailability(const Needs& needs, const Compiler& compiler)
{
    std::string text;
    if (compiler.device)
        text = describeDevice(*compiler.device, needs);
    else if (needs.version > 100)
        text =
            fmt::format("It needs a device that has that, and the option -cl-std=CL{}{}.{}", versionName(needs.version),
                        needs.version == 200 ? " or -cl-std=CL3.0" : "", pragmaFor(needs));
    else
        text = "It needs a device that has that." + pragmaFor(needs);
    if (meets(compiler.simulator, needs) && !(compiler.device && meets(*compiler.device, needs)))
        text += " The simulator has it: choose it as the device, or add --device simulator.";
    return text;
}

std::string explainMissingBuiltin(std::string_view name, const Builtin& builtin, const Compiler& compiler)
{
    const Needs& needs = builtin.needs;
    if (needs.version == 100 && needs.features.empty())
        return fmt::format("'{}' is standard OpenCL C, so this driver's library is incomplete, at least for these "
                           "types. Try other types or a newer driver, or write your own under another name.",
                           name);
    std::string text = fmt::format("'{}' is from {}. {}", name, originOf(needs), describeAvailability(needs, compiler));
    if (!builtin.instead.empty())
        text += fmt::format(" On any device, use {}.", builtin.instead);
    else if (!needs.features.empty() && !(compiler.device && meets(*compiler.device, needs)))
        text += fmt::format(" For other devices, put a fallback under `#ifndef {}`.", needs.features[0]);
    return text;
}

} // namespace clyde
