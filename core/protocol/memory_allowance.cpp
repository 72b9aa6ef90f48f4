#include "protocol/memory_allowance.h"

#include "base/number.h"

#include <cstdlib>

namespace clyde {
namespace {

constexpr double gibibyte = 1 << 30;

Result<std::uint64_t> allowanceForText(double usualGibibytes, std::uint64_t textSize)
{
    constexpr std::uint64_t bytesPerByteOfText = 200; // a dense table of numbers takes about half of this
    constexpr double mostGibibytes = 1 << 20;
    const char* setting = std::getenv(memoryVariable);
    const std::optional<Number> gibibytes =
        setting != nullptr && *setting != '\0' ? Number::parse(setting) : Number(usualGibibytes);
    if (!gibibytes || !(gibibytes->toDouble() > 0))
        return fail("{} is '{}', but must be a number of GiB above 0, such as 8", memoryVariable, setting);
    return std::uint64_t(std::min(gibibytes->toDouble(), mostGibibytes) * gibibyte) + bytesPerByteOfText * textSize;
}

} // namespace

Result<std::uint64_t> clangAllowance(std::uint64_t textSize)
{
    return allowanceForText(1, textSize);
}

Result<std::uint64_t> buildAllowance(const ProgramPlan& program, const DeviceInfo& device)
{
    std::uint64_t textSize = program.module.text.size();
    for (const auto* files : {&program.source.sources, &program.source.headers})
        for (const SourceFile& file : *files)
            textSize += file.text.size();
    // Compilers for GPUs inline and unroll far more, and their drivers keep memory of their own on the host.
    return allowanceForText(device.type == DeviceType::Gpu || device.type == DeviceType::Accelerator ? 4 : 1, textSize);
}

Result<std::uint64_t> runAllowance(const ExecuteRequest& request, const DeviceInfo& device)
{
    // A buffer may be here as its file, as the host's and the driver's memory, as a saved or resumed state, and as the
    // contents before and after. A simulator adds its shadow memory, and what it records.
    const std::uint64_t copiesOfBuffer = request.observation ? 14 : 8;
    const std::uint64_t forRecords = request.observation ? 1 << 30 : 0;
    constexpr std::uint64_t copiesOfExpected = 2;
    constexpr std::uint64_t forGuardZones = 4 << 20;

    const Plan& plan = request.plan;
    std::uint64_t allowance = CLYDE_TRY(buildAllowance(plan.program, device)) + forRecords; // it may generate code
    for (const BufferPlan& buffer : plan.buffers)
        allowance += copiesOfBuffer * buffer.contents.byteSize() + forGuardZones;
    for (const CheckPlan& check : plan.checks)
        allowance += copiesOfExpected * plan.buffers[check.buffer].contents.byteSize();
    return allowance;
}

} // namespace clyde
