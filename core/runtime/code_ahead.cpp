#include "runtime/code_ahead.h"

#include "base/checked.h"
#include "device/quirks.h"
#include "plan/launches.h"
#include "runtime/pocl_generation.h"

#include <fmt/ranges.h>

#include <numeric>
#include <thread>

// PoCL generates code with no launch when it is asked for a program's binary: for each kernel in turn a generic
// version, then one for each shape in POCL_BINARY_SPECIALIZE_WG. It reads that variable once, hence the children.
// Most of those versions are never launched, and they take three times as long as the rest. So a child skips them.

namespace clyde {
namespace {

using Version = CodeAhead::Version;

std::uint64_t largestDivisor(std::uint64_t number, std::uint64_t limit)
{
    std::uint64_t divisor = std::clamp<std::uint64_t>(limit, 1, number);
    while (number % divisor != 0)
        --divisor;
    return divisor;
}

std::string shapeOf(Launch launch, const KernelInfo& kernel, const DeviceInfo& device)
{
    constexpr std::uint64_t smallGridLimit = 65535;
    launch.global.resize(3, 1);
    if (launch.local.empty())
        launch.local = guessPoclLocalSize(launch.global, device, kernel.preferredGroupMultiple);
    launch.local.resize(3, 1);
    const bool hasOffset = std::ranges::any_of(launch.offset, [](std::uint64_t offset) { return offset != 0; });
    return fmt::format("{}{}{}", fmt::join(launch.local, "-"), hasOffset ? "" : "-goffs0",
                       std::max(launch.global[0], launch.global[1]) < smallGridLimit ? "-smallgrid" : "");
}

/// For the first launch of each of the first steps.
std::vector<Version> versionsOf(const CompiledProgram& program, const Plan& plan, const DeviceInfo& device)
{
    constexpr std::size_t mostVersions = 16;
    const std::vector<KernelInfo>& kernels = program.answer.kernels;
    std::vector<Version> versions;
    for (std::size_t step = 0; step < plan.steps.size() && versions.size() < mostVersions; ++step) {
        const auto kernel = std::ranges::find(kernels, plan.steps[step].kernel, &KernelInfo::name);
        const Result<Launch> launch = evaluateFirstLaunch(plan, step);
        if (kernel == kernels.end() || !launch || std::ranges::count(launch->global, 0) > 0)
            continue;
        Version version{std::size_t(kernel - kernels.begin()), shapeOf(*launch, *kernel, device)};
        if (std::ranges::count(versions, version) == 0)
            versions.push_back(std::move(version));
    }
    return versions;
}

void generateVersions(const CompiledProgram& program, const std::vector<Version>& versions)
{
    std::string shapes;
    for (const Version& version : versions)
        shapes += version.shape + ',';
    setenv("POCL_BINARY_SPECIALIZE_WG", shapes.c_str(), 1);

    const std::size_t callsPerKernel = 1 + versions.size();
    std::vector<bool> wanted(program.answer.kernels.size() * callsPerKernel);
    for (std::size_t index = 0; index < versions.size(); ++index)
        wanted[versions[index].kernel * callsPerKernel + 1 + index] = true;
    const GenerationOnly generation(wanted);
    std::size_t size = 0;
    clGetProgramInfo(program.program(), CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr);
}

} // namespace

Sizes guessPoclLocalSize(Sizes global, const DeviceInfo& device, std::uint64_t preferredMultiple)
{
    Sizes grain;
    Sizes local;
    for (std::size_t axis = 0; axis < global.size(); ++axis) {
        grain.push_back(std::gcd(preferredMultiple, global[axis]));
        local.push_back(grain[axis] *
                        largestDivisor(global[axis] / grain[axis], device.maxWorkItemSizes[axis] / grain[axis]));
    }
    const auto items = [&local] { return checkedProduct(local).value_or(0); };
    const auto divideSlowestAxis = [&](std::uint64_t parts) {
        for (std::size_t axis = local.size(); axis-- > 0;) {
            if (local[axis] % (parts * grain[axis]) == 0) {
                local[axis] /= parts;
                return true;
            }
        }
        return false;
    };
    while (items() > device.maxWorkGroupSize)
        if (!divideSlowestAxis(2))
            *std::find_if(local.rbegin(), local.rend(), [](std::uint64_t size) { return size > 1; }) = 1;

    // Then it splits groups until each compute unit has one.
    for (;;) {
        std::uint64_t parts = device.computeUnits * items() / checkedProduct(global).value_or(items());
        if (items() < parts * 4 * preferredMultiple)
            return local;
        while (parts > 1 && !divideSlowestAxis(parts))
            --parts;
        if (parts <= 1)
            return local;
    }
}

void CodeAhead::start(const std::shared_ptr<CompiledProgram>& program, const Plan& plan, const DeviceInfo& device)
{
    if (!quirks::hasTestedInternals(device) || plan.program.source.sources.empty())
        return;
    std::vector<Version> versions = versionsOf(*program, plan, device);
    if (program == m_program && versions == m_versions)
        return;
    abandon();
    m_program = program;
    m_source = plan.program;
    m_versions = std::move(versions);
    const std::size_t lanes =
        std::min<std::size_t>(m_versions.size(), std::clamp(std::thread::hardware_concurrency(), 1U, 4U));
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        std::vector<Version> share;
        for (std::size_t index = lane; index < m_versions.size(); index += lanes)
            share.push_back(m_versions[index]);
        // Nobody asked for this work, and a launch does what is left undone.
        constexpr unsigned mostSeconds = 60;
        if (const ProcessId child = runInCopy([&] { generateVersions(*program, share); }, mostSeconds))
            m_children.push_back(child);
    }
}

void CodeAhead::finish(const std::shared_ptr<CompiledProgram>& program, const Plan& plan, const DeviceInfo& device)
{
    if (m_children.empty())
        return;
    if (program == m_program && versionsOf(*program, plan, device) == m_versions)
        reap();
    else
        abandon();
}

void CodeAhead::keepOnly(const ProgramPlan& program)
{
    if (program != m_source)
        abandon();
}

void CodeAhead::abandon()
{
    for (const ProcessId child : m_children)
        endProcess(child, Ending::Kill);
    reap();
    m_program.reset();
}

void CodeAhead::reap()
{
    for (const ProcessId child : std::exchange(m_children, {}))
        awaitProcess(child);
}

} // namespace clyde
