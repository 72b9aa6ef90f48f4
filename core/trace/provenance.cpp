#include "trace/provenance.h"

#include "plan/buffer_use.h"
#include "plan/launches.h"
#include "trace/values.h"

#include <algorithm>
#include <set>

namespace clyde {
namespace {

/// Newest first.
std::vector<std::uint32_t> readsIn(const GroupTrace& trace, Flow flow)
{
    std::set<std::uint32_t, std::greater<>> reads;
    std::vector<bool> isSeen(trace.joins.size());
    for (std::vector<Flow> waiting{flow}; !waiting.empty();) {
        const Flow next = waiting.back();
        waiting.pop_back();
        if (next >= firstReadFlow) {
            reads.insert(next - firstReadFlow);
        } else if (next != noFlow && !isSeen[next - 1]) {
            isSeen[next - 1] = true;
            waiting.insert(waiting.end(), {trace.joins[next - 1].one, trace.joins[next - 1].other});
        }
    }
    return {reads.begin(), reads.end()};
}

/// Whether a buffer that the experiment leaves uninitialized is still so as a traced launch begins.
bool isStillUnset(const Plan& plan, std::size_t buffer, const TracedLaunch& launch)
{
    const auto mayWrite = [buffer](const Argument& argument) {
        const auto* bound = std::get_if<BufferArgument>(&argument);
        return bound != nullptr && bound->buffer == buffer && bound->mayWrite;
    };
    return plan.buffers[buffer].uninitialized && namesAfter(plan, launch.number)[buffer] == buffer &&
           std::ranges::none_of(findLaunchExtents(plan), [&](const auto& step) {
               return step.second.first < launch.number &&
                      std::ranges::any_of(plan.steps[step.first].arguments, mayWrite);
           });
}

std::string describeSource(const Provenance& provenance, const Plan& plan)
{
    if (provenance.source == Provenance::Source::Declared)
        return fmt::format("{} = {} is as declared: no launch had written it", provenance.target, provenance.value);
    if (provenance.source == Provenance::Source::Unwritten)
        return fmt::format("{} is {}", provenance.target,
                           provenance.value.empty() ? "uninitialised: nothing had written it" : provenance.value);

    const GroupTrace& trace = *provenance.trace;
    const MemoryAccess& write = trace.accesses[provenance.write];
    const std::string writer = write.isCopy ? "an asynchronous copy in group " + trace.launch.describe(trace.group)
                                            : "work-item " + trace.launch.describe(trace.globalIdOf(write.item));
    return fmt::format("{} = {} was {} by {} of {} at {}:{}", provenance.target, provenance.value,
                       write.kind == MemoryAccess::Kind::Atomic ? "last updated atomically" : "written", writer,
                       describeLaunch(trace.launch, plan), fileNameOf(provenance.location.file),
                       provenance.location.line);
}

} // namespace

std::string describeLaunch(const TracedLaunch& launch, const Plan& plan)
{
    const std::optional<LoopNest> loops = LoopNest::ofStep(plan.sequence, launch.step);
    return fmt::format("kernel '{}' (step {}{})", launch.kernel, launch.step + 1,
                       loops && loops->passes() > 1 ? ", " + positionOf(plan, launch.number).counters.describe() : "");
}

std::string describeProvenance(const Provenance& provenance, const Plan& plan)
{
    return describeSource(provenance, plan) +
           (provenance.laterName.empty() ? ""
                                         : fmt::format("; after a swap, that buffer is '{}'", provenance.laterName));
}

std::optional<Error> findUnsetSource(const Provenance& provenance, const Plan& plan)
{
    if (!provenance.trace)
        return std::nullopt;
    const GroupTrace& trace = *provenance.trace;
    const auto describe = [&](const std::string& name, const SourceLocation& place) {
        return Error{fmt::format("{} depends on {}, which is uninitialised where line {} reads it", provenance.target,
                                 name, place.line),
                     place, "On a device it holds anything, so the value that you see is luck."};
    };
    if (const std::uint32_t unset = trace.accesses[provenance.write].unsetRead; unset != noIndex)
        return describe(trace.unsetReads[unset].name, trace.unsetReads[unset].location);
    // The first read of each buffer is the likeliest to come before its writes.
    std::set<std::uint32_t> seen;
    for (auto index = provenance.reads.rbegin(); index != provenance.reads.rend(); ++index) {
        const MemoryAccess& read = trace.accesses[*index];
        if (read.isValid && seen.insert(read.region).second && trace.regions[read.region].buffer &&
            trace.groupsRunBefore == 0 && isStillUnset(plan, *trace.regions[read.region].buffer, trace.launch) &&
            !findLastWrite(trace, read.region, read.offset, read.size, *index))
            return describe(describeTarget(trace, read), trace.locationOf(read));
    }
    return std::nullopt;
}

std::optional<std::uint32_t> findLastWrite(const GroupTrace& trace, std::uint32_t region, std::int64_t offset,
                                           std::uint64_t size, std::uint32_t time)
{
    while (time-- > 0)
        if (const MemoryAccess& access = trace.accesses[time];
            access.region == region && access.isValid && access.writes() && access.overlaps(offset, size))
            return time;
    return std::nullopt;
}

Provenance provenanceOfWrite(const TracePointer& trace, std::uint32_t write, std::int64_t offset, std::uint64_t size)
{
    const MemoryAccess& access = trace->accesses[write];
    const Region& region = trace->regions[access.region];
    const std::int64_t first = std::max(offset, access.offset);
    const std::uint64_t count = std::min<std::uint64_t>(offset + size, access.offset + access.size) - first;
    const std::span<const std::byte> bytes = bytesWritten(*trace, access).subspan(first - access.offset, count);
    Provenance provenance{.target = describeTarget(region, first, count),
                          .value = describeValue(region, first, bytes),
                          .location = trace->locationOf(access),
                          .trace = trace,
                          .write = write};
    if (access.isCopy) {
        provenance.reads = {write - 1};
        return provenance;
    }
    provenance.reads = readsIn(*trace, access.flow);
    return provenance;
}

std::optional<Provenance> provenanceWithinGroup(const TracePointer& trace, std::uint32_t read)
{
    const MemoryAccess& access = trace->accesses[read];
    Provenance provenance{Provenance::Source::Unwritten, describeTarget(*trace, access), describeValue(*trace, access),
                          trace->locationOf(access)};
    if (!access.isValid)
        return provenance;
    if (const auto write = findLastWrite(*trace, access.region, access.offset, access.size, read))
        return provenanceOfWrite(trace, *write, access.offset, access.size);
    const Region& region = trace->regions[access.region];
    if (region.buffer)
        return std::nullopt;
    if (region.space == AddressSpace::Local)
        provenance.value.clear();
    else
        provenance.source = Provenance::Source::Declared;
    return provenance;
}

} // namespace clyde
