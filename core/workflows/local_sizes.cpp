#include "workflows/local_sizes.h"

#include "base/checked.h"
#include "base/wildcard.h"
#include "device/simulator_device.h"
#include "diagnostics/name_graph.h"
#include "plan/launch_rules.h"
#include "plan/launches.h"
#include "workflows/run_plan.h"

namespace clyde {
namespace {

/// Of a step whose global size changes from pass to pass, the passes that are looked at.
constexpr std::uint64_t mostSettledLaunches = 10'000;
constexpr std::size_t mostSettledSizes = 64;

constexpr const char* sizeProbe = R"(
kernel void local_size(global ulong* sizes, int slot)
{
    if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0)
        for (uint axis = 0; axis < 3; ++axis)
            sizes[3 * slot + axis] = get_local_size(axis);
})";

bool isFunctionOfGroups(std::string_view name)
{
    return name == "barrier" || matchAny({"get_local_*", "get_group_id", "get_num_*groups", "get_enqueued_*",
                                          "*sub_group_*", "work_group_*", "async_work_group_*"},
                                         name);
}

std::vector<DriverChoice> openSizesOf(const Plan& plan, std::size_t step)
{
    std::vector<DriverChoice> open;
    const bool varies = sizesVaryWithCounters(plan.steps[step]);
    for (std::uint64_t number = 0; number < (varies ? std::min(launchCount(plan.sequence), mostSettledLaunches) : 1);
         ++number) {
        const LaunchPosition position = varies ? positionOf(plan, number) : LaunchPosition{step};
        const Result<Launch> launch = position.step == step ? evaluateLaunch(plan, step, position.counters) : fail("");
        if (launch && open.size() < mostSettledSizes &&
            std::ranges::count(open, launch->global, &DriverChoice::global) == 0)
            open.push_back({launch->global, typicalLocalSize(launch->global)});
    }
    return open;
}

/// No call of OpenCL tells, so a kernel of the same global size does. Returns its report.
Report askDriver(Session& session, const DeviceInfo& device, Timeout timeout, std::vector<DriverChoice>& choices)
{
    std::string experiment =
        fmt::format("format = 1\nsources = ['local_size.cl']\nbuffers.sizes = {{ type = 'ulong', shape = [{}, 3] }}\n",
                    choices.size());
    for (std::size_t slot = 0; slot < choices.size(); ++slot)
        experiment += fmt::format("[[steps]]\nkernel = 'local_size'\nglobal = [{}]\nargs.slot = {}\n",
                                  fmt::join(choices[slot].global, ", "), slot);
    const Request request{
        .files = {"/clyde-probe/local_size.toml"},
        .unsaved = {{"/clyde-probe/local_size.toml", experiment}, {"/clyde-probe/local_size.cl", sizeProbe}},
        .device = device.id,
        .timeout = timeout};
    Preparation probe(session, request);
    if (probe.plan() && runPlan(session, request, probe)) {
        const Array& sizes = *probe.report().run->buffers.front().after;
        std::vector<std::uint64_t> values(sizes.count());
        (void)sizes.stored.fetch();
        sizes.writeTo(std::as_writable_bytes(std::span(values)));
        for (std::size_t slot = 0; slot < choices.size(); ++slot)
            std::copy_n(&values[3 * slot], choices[slot].global.size(), choices[slot].local.begin());
    }
    return std::move(probe.report());
}

} // namespace

/// Follows names through the bodies of functions and macros. Where a macro makes the kernel, all the text counts.
bool dependsOnGroups(const ProgramSource& program, const std::string& kernel)
{
    ProgramIndex index(program);
    const NameGraph names(index);
    if (names.isFunction(kernel))
        return std::ranges::any_of(names.reachedFrom({kernel}), isFunctionOfGroups);
    return std::ranges::any_of(index.files(), [](const IndexedFile* file) {
        return std::ranges::any_of(file->tokens(), isFunctionOfGroups, &Token::text);
    });
}

Preparation::Step<> settleLocalSizes(Session& session, const Request& request, Preparation& preparation)
{
    Report& report = preparation.report();
    const DeviceInfo& device = preparation.requestedDevice();
    std::shared_ptr<Plan> settled;
    for (std::size_t index = 0; index < report.plan->steps.size(); ++index) {
        const KernelStep& step = report.plan->steps[index];
        if (!step.local.empty() || !dependsOnGroups(report.plan->program.source, step.kernel))
            continue;
        std::vector<DriverChoice> choices = openSizesOf(*report.plan, index);
        if (!isSimulator(device) && !choices.empty())
            if (const Report asked = askDriver(session, device, request.timeout, choices); !asked.run)
                return preparation.refuse(
                    asked.status,
                    {"the driver's local size is unknown: " + asked.diagnostics.back().message, step.location},
                    Origin::Run);
        // For a kernel that needs many registers, the driver chooses less.
        const KernelInfo& kernel = *std::ranges::find(report.program->kernels, step.kernel, &KernelInfo::name);
        std::erase_if(choices, [&](const DriverChoice& choice) {
            return checkedProduct(choice.local) > groupLimit(kernel, device);
        });
        if (choices.empty())
            continue;
        report.diagnostics.push_back(
            {Severity::Note, Origin::Run, step.location,
             fmt::format("this step leaves the local size of kernel '{}' to {}, which chose {}{}", step.kernel,
                         isSimulator(device) ? "the simulator" : "the driver", fmt::join(choices.front().local, " x "),
                         choices.size() > 1 ? " at first" : ""),
             "The kernel depends on its work-groups, and another device may choose other ones. Set 'local'."});
        settled = settled ? settled : std::make_shared<Plan>(*report.plan);
        settled->steps[index].driverChoices = std::move(choices);
    }
    if (settled)
        report.plan = std::move(settled);
    return {};
}

} // namespace clyde
