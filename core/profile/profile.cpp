#include "profile/profile.h"

#include "base/units.h"
#include "device/quirks.h"
#include "plan/buffer_use.h"
#include "workflows/emit.h"
#include "workflows/quick_check.h"

#include "profile/advice_words.h"
#include "trace/warp_request.h"
#include <cfloat>
#include <cmath>

namespace clyde {
namespace {

using Launches = std::vector<ModelledLaunch>;

constexpr double linkBytesPerNs = 25; ///< PCI Express 4, with 16 lanes

std::vector<KernelResources> resourcesOf(Session& session, const Report& report, Timeout timeout)
{
    std::string log;
    if (const auto options = quirks::revealingOptions(*report.device, false); !options.empty()) {
        ProgramPlan program = report.plan->program;
        std::ranges::copy(options.back(), std::back_inserter(program.source.options));
        for (const BuildLog& part : session.build(*report.device, program, timeout).value_or(BuildAnswer()).logs)
            log += part.text;
    }
    return readResources(report.program->kernels, log);
}

/// Also notes each kernel's occupancy.
Launches modelRun(const Gpu& gpu, const Report& report, const RunCounts& counts,
                  const std::vector<KernelResources>& resources, std::vector<KernelOccupancy>& kernels)
{
    Launches launches;
    for (const CountedLaunch& counted : counts.launches) {
        const std::string& name = counted.counts.launch.kernel;
        const KernelResources& own =
            *std::ranges::find(resources, name, [](const KernelResources& one) { return one.kernel.name; });
        ModelledLaunch launch{counted};
        launch.registers = own.registers ? double(*own.registers) : launch.registers;
        if (std::ranges::count(kernels, name, &KernelOccupancy::kernel) == 0)
            kernels.push_back({name, std::uint64_t(launch.groupSize()), launch.counts.localBytes, own.registers,
                               own.spillStoreBytes, occupancyOf(gpu, launch)});
        // Where the size of a group is not the user's, a GPU's driver or a host program would choose well.
        const bool isOpen = report.plan->steps[counted.counts.launch.step].local.empty() &&
                            std::fmod(launch.groupSize(), warpSize) == 0;
        if (own.kernel.requiredLocalSize.empty() && (report.isDrafted || isOpen))
            cure(Cause::GroupSize, launch);
        launches.push_back(withScale(gpu, std::move(launch)));
    }
    return launches;
}

std::vector<LineCost> costsOfLines(const Gpu& gpu, const Launches& launches)
{
    std::map<std::pair<std::string, int>, LineCost> lines;
    double total = 0;
    for (const ModelledLaunch& launch : launches) {
        const LaunchTime time(gpu, launch);
        const double weight = launch.weight;
        const auto add = [&](const auto& part, const WarpRuns& runs) -> LineCost& {
            LineCost& line = lines.try_emplace({part.line.file, part.line.line}, LineCost{part.line}).first->second;
            const double cost = weight * time.nanoseconds() * time.shareOf(part);
            total += cost;
            line.share += cost;
            line.warpRuns += weight * runs.count;
            line.packedWarpRuns += weight * runs.packed;
            return line;
        };
        for (const CountedWork& work : launch.counts.work) {
            LineCost& line = add(work, work.runs);
            line.flops += weight * work.flops;
            line.doubleFlops += work.isDouble ? weight * work.flops : 0;
            line.integerOperations += work.work <= Work::IntegerDivision ? weight * work.operations : 0;
        }
        for (const CountedAccess& access : launch.counts.accesses) {
            LineCost& line = add(access, access.requests);
            const double global = access.space == AddressSpace::Global ? weight : 0;
            line.bytes += global * access.bytes;
            line.sectors += global * access.units;
            line.leastSectors += global * access.leastUnits;
            if (access.kind == MemoryAccess::Kind::Atomic)
                line.atomics += weight * access.bytes / access.size;
            else if (access.space == AddressSpace::Local)
                line.bankConflicts += weight * (access.units - access.leastUnits);
        }
    }
    std::vector<LineCost> costs;
    for (auto& [place, line] : lines) {
        line.share /= std::max(total, DBL_MIN);
        if (line.location.line > 0)
            costs.push_back(std::move(line));
    }
    return costs;
}

void judge(Profile& profile, const Gpu& gpu, const Launches& launches)
{
    Load shares(pipeCount);
    double neededBytes = 0;
    double busyNs = 0;
    for (const ModelledLaunch& launch : launches) {
        const LaunchTime time(gpu, launch);
        shares += time.shares() * (launch.weight * time.nanoseconds());
        busyNs += launch.weight * time.nanoseconds() / launch.scale;
        std::map<std::pair<std::string, bool>, double> bytes;
        for (const CountedAccess& access : launch.counts.accesses) {
            double& needed = bytes[{access.object, access.kind == MemoryAccess::Kind::Read}];
            const double before = std::exchange(needed, std::min(needed + access.newBytes, double(access.objectSize)));
            neededBytes += launch.weight * (needed - before);
        }
    }
    const auto pipe = Pipe(std::max_element(std::begin(shares), std::end(shares)) - std::begin(shares));
    profile.bound = pipe <= Pipe::Special ? Bound::Arithmetic : pipe <= Pipe::Atomics ? Bound::Memory : Bound::Latency;
    constexpr std::array<const char*, pipeCount> details{"",
                                                         " in double",
                                                         " in divisions, conversions and maths functions",
                                                         ", in the first cache and local memory",
                                                         ", in the shared cache",
                                                         "",
                                                         ", in a queue of atomics",
                                                         ", with too few warps to hide it",
                                                         ", in starting work-groups"};
    const double ofMemory = neededBytes / busyNs / gpu.bytesPerNs;
    const double ofArithmetic = profile.flops / busyNs / gpu.peakFlopsPerNs();
    profile.shareOfCeiling = std::min(std::max(ofMemory, ofArithmetic), 1.0);
    const bool isSmall = std::ranges::all_of(launches, &ModelledLaunch::isSpread);
    profile.verdict = fmt::format(
        "{} by {}{}. It reaches {} of the {} ceiling.", isSmall ? "At a size that fills a GPU, bound" : "Bound",
        nameOf(profile.bound), details.at(std::size_t(pipe)),
        profile.shareOfCeiling < 0.01 ? "under 1%" : fmt::format("{:.0f}%", 100 * profile.shareOfCeiling),
        ofMemory >= ofArithmetic ? "memory" : "arithmetic");
}

/// Doubles cost little on the model's GPU, but most GPUs are not like it.
void addDoublesOfDesktop(Profile& profile, Launches launches, const Report& report)
{
    if (report.device->type == DeviceType::Gpu ||
        std::ranges::count(profile.advice, Cause::DoublePrecision, &Advice::cause) > 0)
        return;
    const Gpu gpu = desktopGpu();
    for (ModelledLaunch& launch : launches)
        launch = withScale(gpu, {CountedLaunch(launch)});
    for (Advice& advice : rankAdvice(gpu, std::move(launches), report, {})) {
        if (advice.cause != Cause::DoublePrecision)
            continue;
        advice.finding.help += " This gain is for a desktop GPU, whose doubles are far slower than a data centre's.";
        advice.gain = std::min(advice.gain, profile.advice.empty() ? advice.gain : profile.advice.back().gain);
        profile.advice.push_back(std::move(advice));
    }
}

/// Nearly every kernel is quicker than its transfers, so this is said only of one that has nothing else to gain.
void addTransfers(Profile& profile, const Report& report)
{
    constexpr double leastBytes = 16 << 20;
    constexpr double farLonger = 5;
    const Plan& plan = *report.plan;
    std::set<std::size_t> buffers;
    for (const KernelStep& step : plan.steps)
        if (step.timed)
            buffers.merge(buffersOf(step));
    double bytes = 0;
    for (const std::size_t index : buffers) {
        const BufferPlan& buffer = plan.buffers[index];
        const bool isInput =
            !buffer.contents.stored.empty() || !buffer.contents.fills.empty() || !buffer.formulas.empty();
        bytes +=
            double(buffer.contents.byteSize()) * ((isInput ? 1 : 0) + (report.run->buffers[index].changed ? 1 : 0));
    }
    const double transferNs = bytes / linkBytesPerNs;
    if (bytes < leastBytes || transferNs < farLonger * profile.modelledNs)
        return;
    const std::string message =
        fmt::format("moving {} to the GPU and back takes about {}, and the kernels {}",
                    formatBytes(std::uint64_t(bytes)), formatDuration(transferNs), formatDuration(profile.modelledNs));
    const char* help =
        "If the data starts and ends on the host, the link is the limit, and a faster kernel gains little. Keep the "
        "data on the device from one kernel to the next, do more with it there, or move less.";
    profile.advice.push_back(
        {Cause::Transfers, {Severity::Note, Origin::Run, {}, message, help}, 1 + transferNs / profile.modelledNs});
    profile.bound = Bound::Transfers;
    profile.verdict = "Bound by transfers, unless the data stays on the GPU. Kernels alone: " +
                      lowerCase(profile.verdict.substr(0, 1)) + profile.verdict.substr(1);
}

/// The same for launches that are nearly all overhead. What can be gained is by doing more in each.
void addTinyLaunch(Profile& profile, const Gpu& gpu, const Launches& launches)
{
    constexpr std::uint64_t fewItems = 2048;
    if (!std::ranges::all_of(launches, [](const ModelledLaunch& launch) {
            return launch.isSpread && volumeOf(launch.counts.launch.global) < fewItems;
        }))
        return;
    Advice& advice = profile.advice.emplace_back(putIntoWords(Cause::SmallLaunch, {}, gpu, launches.front()));
    advice.gain = launches.front().scale;
    advice.finding.help += " The gain is for each element, in a launch that fills the GPU.";
}

} // namespace

std::string_view nameOf(Bound bound)
{
    return std::array{"memory", "arithmetic", "latency", "transfers"}.at(std::size_t(bound));
}

ProfileReport profileExperiment(Session& session, const Request& request)
{
    session.startSimulator();
    ProfileReport profiled{runExperiment(session, request)};
    Report& report = profiled.report;
    explainBadRun(session, report);
    if (!report.run)
        return profiled;
    Outcome<RunCounts> counts = countRun(session, report, request.timeout);
    if (counts && counts->launches.empty())
        counts = tl::unexpected(
            Refusal{Status::Invalid,
                    {"there is nothing to profile", {report.experimentPath}, "No timed step launches a kernel."}});
    if (!counts) {
        report.status = counts.error().status;
        report.diagnostics.push_back(toDiagnostic(counts.error().error, Origin::Run));
        return profiled;
    }

    const Gpu gpu = gpuLike(*report.device);
    Profile& profile =
        profiled.profile.emplace(Profile{gpu.description, counts->flops(), counts->bytes(), counts->isPartial});
    const Launches launches =
        modelRun(gpu, report, *counts, resourcesOf(session, report, request.timeout), profile.kernels);
    profile.modelledNs = timeOf(gpu, launches);
    profile.lines = costsOfLines(gpu, launches);
    judge(profile, gpu, launches);
    profile.advice = rankAdvice(gpu, launches, report, request.overrides.variant);
    addDoublesOfDesktop(profile, launches, report);
    if (profile.advice.empty() && !report.isDrafted)
        addTransfers(profile, report);
    if (profile.advice.empty() && !report.isDrafted)
        addTinyLaunch(profile, gpu, launches);
    return profiled;
}

} // namespace clyde
