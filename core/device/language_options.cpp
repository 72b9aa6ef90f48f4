#include "device/language_options.h"

#include "source/option_kinds.h"

#include <array>

namespace clyde {
namespace {

/// "CL2.0" or "CLC++"; empty where the options leave it to the device.
std::string chosenStandard(const std::vector<std::string>& options)
{
    if (std::ranges::any_of(options, choosesCpp))
        return std::ranges::any_of(options, [](const std::string& option) { return option.ends_with("++2021"); })
                   ? "CLC++2021"
                   : "CLC++";
    std::string standard;
    for (const std::string& option : options)
        for (const char* known : {"CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0"})
            if (option == std::string("-cl-std=") + known)
                standard = known;
    return standard;
}

} // namespace

std::vector<std::string> languageOptions(const std::vector<std::string>& options, const DeviceInfo& device)
{
    std::string standard = chosenStandard(options);
    if (standard.empty())
        standard = fmt::format("CL{}.{}", device.defaultLanguageVersion / 100, device.defaultLanguageVersion / 10 % 10);
    std::vector<std::string> words{"-cl-std=" + standard, fmt::format("-D__OPENCL_VERSION__={}", device.version),
                                   device.hasImages ? "-D__IMAGE_SUPPORT__" : "-U__IMAGE_SUPPORT__"};
    std::string extensions = "-cl-ext=-all";
    for (const std::string& extension : device.extensions) {
        if (extension.starts_with("__") && standard != "CL3.0" && standard != "CLC++2021")
            continue;
        extensions += ",+" + extension;
        // clang defines macros only for the extensions that it knows.
        words.push_back("-D" + extension);
    }
    words.push_back(std::move(extensions));
    return words;
}

int languageVersionOf(const std::vector<std::string>& options, const DeviceInfo& device)
{
    const std::string standard = chosenStandard(options);
    if (standard.starts_with("CLC++"))
        return standard == "CLC++" ? 200 : 300;
    return standard.empty() ? device.defaultLanguageVersion : (standard[2] - '0') * 100 + (standard[4] - '0') * 10;
}

bool isSharedWithClang(std::string_view option)
{
    constexpr std::array<std::string_view, 13> shared{"-w",
                                                      "-Werror",
                                                      "-cl-opt-disable",
                                                      "-cl-single-precision-constant",
                                                      "-cl-denorms-are-zero",
                                                      "-cl-fp32-correctly-rounded-divide-sqrt",
                                                      "-cl-mad-enable",
                                                      "-cl-no-signed-zeros",
                                                      "-cl-unsafe-math-optimizations",
                                                      "-cl-finite-math-only",
                                                      "-cl-fast-relaxed-math",
                                                      "-cl-uniform-work-group-size",
                                                      "-cl-strict-aliasing"};
    return std::ranges::count(shared, option) > 0 || option.starts_with("-U");
}

bool allowsUnevenGroups(const std::vector<std::string>& options, const DeviceInfo& device)
{
    const std::string standard = chosenStandard(options);
    return device.hasUnevenGroups && !standard.empty() && !standard.starts_with("CL1") &&
           std::ranges::count(options, "-cl-uniform-work-group-size") == 0;
}

} // namespace clyde
