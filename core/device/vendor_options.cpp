#include "device/vendor_options.h"

#include "base/wildcard.h"

namespace clyde {

std::string_view platformOfOption(std::string_view option)
{
    if (matchAny({"-cl-nv-*", "-nv-line-info"}, option))
        return "NVIDIA";
    if (matchAny({"-cl-intel-*", "-ze-opt-*", "-ze-intel-*", "-ze-exp-*"}, option))
        return "Intel";
    if (matchAny({"-mwavefrontsize*",
                  "-mno-wavefrontsize*",
                  "-mcumode",
                  "-mno-cumode",
                  "-mtgsplit",
                  "-mno-tgsplit",
                  "-mxnack",
                  "-mno-xnack",
                  "-msram-ecc",
                  "-mno-sram-ecc",
                  "-m*unsafe-fp-atomics",
                  "-mamdgpu-*",
                  "-mno-amdgpu-*",
                  "-mcode-object-*",
                  "-mcpu=gfx*",
                  "-mllvm -amdgpu-*",
                  "-mllvm --amdgpu-*",
                  "-fbin-*",
                  "-fno-bin-*",
                  "-legacy"},
                 option))
        return "AMD";
    if (matchAny({"-cl-arm-*", "-fkernel-vectorizer*", "-fno-kernel-vectorizer", "-fkernel-unroller*",
                  "-fno-kernel-unroller"},
                 option))
        return "ARM";
    return matchAny({"-qcom-*", "-cl-qcom-*"}, option) ? "QUALCOMM" : "";
}

bool isForAnotherVendor(std::string_view option, const DeviceInfo& device)
{
    return !device.platform.starts_with(platformOfOption(option)) ||
           (option.starts_with("-ze-") && device.type != DeviceType::Gpu);
}

std::vector<std::string> optionsForDevice(const ProgramSource& program, const DeviceInfo& device)
{
    std::vector<std::string> options = program.options;
    std::erase_if(options, [&device](const std::string& option) { return isForAnotherVendor(option, device); });
    return options;
}

} // namespace clyde
