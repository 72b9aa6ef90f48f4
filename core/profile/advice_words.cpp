#include "profile/advice_words.h"

#include "base/units.h"
#include "trace/warp_request.h"

#include <cmath>
#include <set>

namespace clyde {
namespace {

std::string wholeCount(double count, std::string_view noun)
{
    return formatCount(std::uint64_t(std::round(count)), noun);
}

const char* verbOf(const CountedAccess& access)
{
    return access.kind == MemoryAccess::Kind::Read ? "reads" : "writes";
}

/// Between the first two lanes, if most are as far apart.
std::optional<std::int64_t> strideOf(const CountedAccess& access)
{
    const std::vector<std::int64_t>& offsets = access.offsets;
    std::size_t alike = 0;
    for (std::size_t lane = 1; lane < offsets.size(); ++lane)
        alike += offsets[lane] >= 0 && offsets[lane] - offsets[lane - 1] == offsets[1] - offsets[0] ? 1 : 0;
    return alike >= warpSize / 4 && offsets[1] != offsets[0] ? std::optional(std::abs(offsets[1] - offsets[0]))
                                                             : std::nullopt;
}

Error describeUncoalesced(const CountedAccess& access)
{
    const double requests = access.requests.count;
    if (access.space == AddressSpace::Constant)
        return {fmt::format("a warp reads {} of {} in turn, since constant memory serves one at a time",
                            wholeCount(access.units / requests, "different word"), access.object),
                {},
                "Constant memory is for values that all work-items read together. Put a table that they index "
                "differently in global or local memory."};
    const std::optional<std::int64_t> stride = strideOf(access);
    const char* cure =
        !stride ? "Sort or renumber the data, so that they touch neighbouring elements."
        : *stride <= sectorSize * 2
            ? "Give each field an array of its own, or let neighbouring work-items take neighbouring elements."
            : "Let the id of axis 0 pick neighbouring elements: exchange the roles of the axes or of the loop "
              "and the id, change the layout, or transpose in a tile of local memory.";
    return {fmt::format("a warp {} {} in {} where {} would do", verbOf(access), access.object,
                        wholeCount(access.units / requests, "sector"), std::round(access.leastUnits / requests)),
            {},
            fmt::format("Memory moves in sectors of {} bytes, and neighbouring work-items are {} here. {}", sectorSize,
                        stride ? formatCount(*stride, "byte") + " apart" : "scattered", cure)};
}

Error describeBankConflict(const CountedAccess& access)
{
    return {fmt::format("a warp {} {} in {} passes where {} would do", verbOf(access), access.object,
                        std::round(access.units / access.requests.count),
                        std::round(access.leastUnits / access.requests.count)),
            {},
            fmt::format("Local memory has {} banks, and each gives one word a pass. These work-items want different "
                        "words of one bank. {}",
                        bankCount,
                        access.paddedUnits < access.units
                            ? "One more element in each row spreads a column over the banks."
                            : "Let neighbouring work-items take neighbouring words, or make their stride odd.")};
}

Error describeAtomics(const CountedAccess& access)
{
    const bool isLocal = access.space == AddressSpace::Local;
    return {
        isLocal
            ? fmt::format("{} of a warp take turns at one word of {}",
                          wholeCount(access.units / access.requests.count, "atomic"), access.object)
            : fmt::format("{} queue for the same few words of {}", wholeCount(access.queue, "atomic"), access.object),
        {},
        fmt::format(
            "Atomics on one place happen one after another{}. {}",
            access.retries ? ", and a compare-and-swap that loses starts again" : "",
            isLocal
                ? "Let each work-item gather its own result first, then combine those in a tree."
                : "Combine within each work-group first, in local memory, and update the buffer once for each group.")};
}

Error describeLaunch(Cause cause, const Gpu& gpu, const ModelledLaunch& launch)
{
    const TracedLaunch& range = launch.counts.launch;
    const std::uint64_t size = volumeOf(range.local);
    if (cause == Cause::SmallLaunch)
        return {fmt::format("kernel '{}' has {} in {}, and the GPU has room for {}", range.kernel,
                            formatCount(volumeOf(range.global), "work-item"), wholeCount(launch.groupCount(), "group"),
                            formatCount(std::uint64_t(gpu.units * gpu.mostWarps) * warpSize)),
                {},
                "A GPU hides its waits by switching among many warps. Give each work-item less to do and launch more "
                "of them, or put several problems in one launch."};
    return {
        fmt::format("kernel '{}' has groups of {}, {}", range.kernel, formatCount(size, "work-item"),
                    size % warpSize != 0
                        ? fmt::format("which leave {} lanes of a warp empty", warpSize - size % warpSize)
                        : "too small to keep a compute unit busy"),
        {},
        fmt::format("A GPU runs {} work-items at a time, and only a few groups in each compute unit. Use a multiple "
                    "of {} such as 256, and round the global size up to it.",
                    warpSize, warpSize)};
}

Error describeCause(Cause cause, const Culprits& culprits, const Gpu& gpu, const ModelledLaunch& launch)
{
    switch (cause) {
    case Cause::Uncoalesced:
        return describeUncoalesced(*culprits.access);
    case Cause::BankConflict:
        return describeBankConflict(*culprits.access);
    case Cause::Divergence:
        return {
            fmt::format("work-items of a warp part ways here, and {:.0f}% of its lanes are idle in what follows",
                        100 * (1 - culprits.runs.packed / culprits.runs.count)),
            {},
            "A warp runs each branch that any of its work-items takes, and a loop until the last is done. Give "
            "neighbouring work-items the same path: sort the work, or choose by the group instead of the work-item."};
    case Cause::DoublePrecision:
        return {"this line computes in double, though the data is float",
                {},
                "A literal such as 0.5 is a double, as is M_PI, and makes all that it touches double. Write 0.5f and "
                "M_PI_F, and keep variables float. The last digits of the result may change."};
    case Cause::PrivateArray:
        return {
            fmt::format("the private array {} ({}) cannot stay in registers, so it lives in slow memory",
                        culprits.access->object, formatBytes(culprits.access->objectSize)),
            {},
            "Registers hold only a small array whose every index is known when the kernel is compiled. Give its "
            "loops constant bounds, choose with select() instead of an index, or move it to local or constant memory."};
    case Cause::AtomicContention:
        return describeAtomics(*culprits.access);
    case Cause::Reuse:
        return {fmt::format("a work-group reads the same elements of {} again and again from global memory",
                            culprits.access->object),
                {},
                "Load a tile into local memory once, wait at a barrier, and read from there. Or let each work-item "
                "compute several results from the values that it has read."};
    default:
        return describeLaunch(cause, gpu, launch);
    }
}

std::optional<WarpPicture> pictureOf(Cause cause, const Culprits& culprits)
{
    using Kind = WarpPicture::Kind;
    if (cause == Cause::BankConflict || (cause == Cause::Uncoalesced && culprits.access->space == AddressSpace::Global))
        return WarpPicture{cause == Cause::BankConflict ? Kind::Banks : Kind::Sectors, culprits.access->offsets,
                           culprits.access->size};
    if (cause != Cause::Divergence)
        return std::nullopt;
    WarpPicture picture;
    for (std::uint32_t lane = 0; lane < warpSize; ++lane)
        picture.offsets.push_back((culprits.runs.lanes >> lane & 1) != 0 ? 0 : -1);
    return picture;
}

} // namespace

Culprits findCulprits(const Gpu& gpu, const ModelledLaunch& launch, Cause cause)
{
    struct Blamed {
        SourceLocation line;
        double share = 0;
        WarpRuns runs;
        const CountedAccess* access = nullptr;
    };
    const LaunchTime time(gpu, launch);
    std::vector<Blamed> blamed;
    const auto blame = [&](const auto& part, const WarpRuns& runs) -> Blamed& {
        const SourceLocation& line = cause == Cause::Divergence ? runs.branch : part.line;
        const auto known = std::ranges::find(blamed, line, &Blamed::line);
        Blamed& entry = known != blamed.end() ? *known : blamed.emplace_back(Blamed{line});
        entry.share += time.shareOf(part);
        entry.runs = {entry.runs.count + runs.count, entry.runs.packed + runs.packed, line,
                      entry.runs.lanes != 0 ? entry.runs.lanes : runs.lanes};
        return entry;
    };
    for (const CountedWork& work : launch.counts.work)
        if (suffersFrom(cause, work, launch.counts))
            blame(work, work.runs);
    for (const CountedAccess& access : launch.counts.accesses)
        if (suffersFrom(cause, access, launch.counts))
            if (Blamed& entry = blame(access, access.requests);
                entry.access == nullptr || time.shareOf(access) > time.shareOf(*entry.access))
                entry.access = &access;
    if (blamed.empty())
        return {};
    std::ranges::stable_sort(blamed, std::greater(), &Blamed::share);
    Culprits culprits{.access = blamed.front().access, .runs = blamed.front().runs};
    std::ranges::transform(blamed, std::back_inserter(culprits.lines), &Blamed::line);
    return culprits;
}

Advice putIntoWords(Cause cause, const Culprits& culprits, const Gpu& gpu, const ModelledLaunch& launch)
{
    constexpr std::size_t mostOtherLines = 5;
    Error words = describeCause(cause, culprits, gpu, launch);
    std::set<int> others;
    for (const SourceLocation& line : culprits.lines)
        if (words.location.line == 0)
            words.location = line;
        else if (line.file == words.location.file && others.size() < mostOtherLines)
            others.insert(line.line);
    if (!others.empty())
        words.help +=
            fmt::format(" The same goes for line{} {}.", others.size() > 1 ? "s" : "", fmt::join(others, ", "));
    return {
        cause, {Severity::Note, Origin::Run, words.location, words.message, words.help}, 1, pictureOf(cause, culprits)};
}

} // namespace clyde
