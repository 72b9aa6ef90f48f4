#include "workflows/trace.h"

#include "base/units.h"
#include "plan/launches.h"
#include "trace/values.h"
#include "workflows/local_sizes.h"
#include "workflows/trace_notes.h"

#include <set>

namespace clyde {
namespace {

/// An item's trace must not wait long for a comparison: another group may never end.
constexpr std::chrono::milliseconds longestComparison{10'000};

/// Some bytes of one memory.
struct Target {
    std::size_t memory = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

template <typename T>
Outcome<T> orInvalid(Result<T> result)
{
    return std::move(result).map_error([](Error error) { return Refusal{Status::Invalid, std::move(error)}; });
}

/// Answers one question, with the user's device for whole launches and the simulator for single groups.
class Tracer {
public:
    Tracer(Session& session, const Request& request, TraceReport& result, Report simulated)
        : m_session(session), m_timeout(request.timeout), m_result(result), m_plan(*result.report.plan),
          m_simulated(std::move(simulated)), m_replay(session, *result.report.device, result.report.plan)
    {
    }

    Outcome<void> traceItem(const ItemQuery& query)
    {
        const std::uint64_t number = CLYDE_TRY(orInvalid(findLaunchOfItem(m_plan, query)));
        const TracedLaunch launch = CLYDE_TRY(orInvalid(tracedLaunch(m_plan, number)));
        const MemoryState before = CLYDE_TRY(m_replay.stateAfter(number, m_timeout));
        CLYDE_TRY(record(launch, query.item, before));
        const GroupTrace& trace = *m_result.trace;
        if (trace.isCut() || !std::ranges::all_of(trace.accesses, &MemoryAccess::isValid))
            return {};
        const Outcome<MemoryState> after =
            m_replay.applyLaunch(before, number, std::min(m_timeout.value_or(longestComparison), longestComparison));
        if (after) {
            add(findRaceBetweenGroups(trace, m_plan, before, *after));
            add(findDifferenceFromDevice(trace, m_plan, *after));
        } else if (after.error().status == Status::Stopped) {
            return tl::unexpected(after.error());
        } else {
            add(Diagnostic{Severity::Warning, Origin::Run, after.error().error.location,
                           "the trace was not compared with the device's result: " + after.error().error.message});
        }
        return {};
    }

    Outcome<void> traceElement(const ElementQuery& query)
    {
        const std::size_t name = CLYDE_TRY(orInvalid(findTracedBuffer(m_plan, query.buffer)));
        const Array& array = m_plan.buffers[name].contents;
        const std::vector<Column> columns = columnsOf(array.type);
        const std::uint64_t launches = query.launches.value_or(launchCount(m_plan.sequence));
        if (query.index >= array.count() || query.column.value_or(0) >= columns.size())
            return orInvalid<void>(
                fail("'{}' has no such element; it has {}", query.buffer, formatCount(array.count())));
        if (launches > 0)
            CLYDE_TRY(orInvalid(tracedLaunch(m_plan, launches - 1)));
        const Target target{namesAfter(m_plan, launches)[name],
                            query.index * array.type.size + (query.column ? columns[*query.column].offset : 0),
                            query.column ? sizeOf(columns[*query.column].scalar) : array.type.size};
        const MemoryState state = CLYDE_TRY(m_replay.stateAfter(launches, m_timeout));
        return findOrigin(target, launches, bytesOf(state, target));
    }

    Outcome<void> traceRead(const TracePointer& trace, std::uint32_t read)
    {
        const MemoryAccess& access = trace->accesses[read];
        const std::uint64_t number = trace->launch.number;
        const std::size_t name = *trace->regions[access.region].buffer;
        if (number >= launchCount(m_plan.sequence) || name >= m_plan.buffers.size() ||
            std::uint64_t(access.offset) + access.size > m_plan.buffers[name].contents.byteSize())
            return orInvalid<void>(fail("the experiment has changed since this trace was made; trace it again"));
        const Target target{namesAfter(m_plan, number)[name], std::uint64_t(access.offset), access.size};
        const std::span<const std::byte> bytes = bytesRead(*trace, access);
        const std::vector value(bytes.begin(), bytes.end());
        if (trace->groupsRunBefore > 0) {
            const MemoryState before = CLYDE_TRY(m_replay.stateAfter(number, m_timeout));
            const FoundWriter found =
                CLYDE_TRY(search({trace->launch, name, target.offset, value, false, trace->groupsRunBefore}, before));
            if (found.item)
                return recordWrite(trace->launch, found, target, before, value);
        }
        return findOrigin(target, number, value);
    }

private:
    static std::vector<std::byte> bytesOf(const MemoryState& state, const Target& target)
    {
        return bytesWithin(state[target.memory], target.offset, target.size);
    }

    void add(std::optional<Diagnostic> diagnostic)
    {
        if (diagnostic)
            m_result.report.diagnostics.push_back(std::move(*diagnostic));
    }

    std::size_t nameAt(std::uint64_t launch, std::size_t memory) const
    {
        const std::vector<std::size_t> names = namesAfter(m_plan, launch);
        return std::ranges::find(names, memory) - names.begin();
    }

    Region regionOf(std::size_t name) const
    {
        const BufferPlan& buffer = m_plan.buffers[name];
        return {buffer.name, AddressSpace::Global, buffer.contents.type, buffer.contents.shape};
    }

    template <typename Notice>
    Outcome<Notice> simulate(std::uint64_t number, const MemoryState& before, Observation observation)
    {
        ExecuteRequest request = requestFromState(m_plan, before, number, number + 1);
        request.plan.program = m_simulated.plan->program;
        request.observation = std::move(observation);
        Notice notice;
        Execution execution = m_session.execute(*m_simulated.device, std::move(request), m_timeout,
                                                [&notice](const RunnerMessage& message) {
                                                    if (const auto* wanted = std::get_if<Notice>(&message))
                                                        notice = *wanted;
                                                });
        m_result.report.output = std::move(execution.printed.text);
        m_result.report.outputBytesCut = execution.printed.bytesCut;
        if (!execution.answer && execution.answer.error().status == Status::TimedOut)
            execution.answer.error().error.help =
                "The simulator is far slower than a device, and atomics or a search for a writer can make it run every "
                "group. Trace a smaller size, or look for an endless loop.";
        CLYDE_TRY(std::move(execution.answer));
        return notice;
    }

    Outcome<void> record(const TracedLaunch& launch, const Id3& item, const MemoryState& before)
    {
        const auto start = std::chrono::steady_clock::now();
        GroupTrace trace = CLYDE_TRY(simulate<GroupTrace>(launch.number, before, TraceObservation{launch, item}));
        m_result.cursor = {*trace.itemOf(item)};
        for (Diagnostic& note :
             describeTraceLimits(trace, m_result.cursor.item, m_plan, std::chrono::steady_clock::now() - start))
            add(std::move(note));
        m_result.trace = std::make_shared<const GroupTrace>(std::move(trace));
        return {};
    }

    Outcome<FoundWriter> search(const WriterObservation& wanted, const MemoryState& before)
    {
        return simulate<FoundWriter>(wanted.launch.number, before, wanted);
    }

    /// Walks back through the launches that came before `value` was seen.
    Outcome<void> findOrigin(const Target& target, std::uint64_t launches, const std::vector<std::byte>& value)
    {
        for (std::uint64_t number = launches; number-- > 0;)
            if (CLYDE_TRY(searchLaunch(number, target, value)))
                return noteSwap(target, number, launches);
        const MemoryState declared = CLYDE_TRY(m_replay.stateAfter(0, m_timeout));
        const BufferPlan& buffer = m_plan.buffers[target.memory];
        const Region region = regionOf(target.memory);
        const auto offset = static_cast<std::int64_t>(target.offset);
        m_result.report.output.clear();
        m_result.provenance = {
            Provenance::Source::Unwritten, describeTarget(region, offset, target.size), {}, buffer.location};
        if (!buffer.uninitialized) {
            m_result.provenance->source = Provenance::Source::Declared;
            m_result.provenance->value = describeValue(region, offset, bytesOf(declared, target));
            add(compareWithDevice(region, offset, bytesOf(declared, target), value, buffer.location));
        }
        return noteSwap(target, 0, launches);
    }

    Outcome<void> noteSwap(const Target& target, std::uint64_t written, std::uint64_t seen)
    {
        if (const std::size_t name = nameAt(seen, target.memory); name != nameAt(written, target.memory))
            m_result.provenance->laterName = m_plan.buffers[name].name;
        return {};
    }

    /// Records the write, if launch `number` has one.
    Outcome<bool> searchLaunch(std::uint64_t number, const Target& target, const std::vector<std::byte>& value)
    {
        const std::size_t step = positionOf(m_plan, number).step;
        const std::size_t name = nameAt(number, target.memory);
        const bool isWritable = std::ranges::any_of(m_plan.steps[step].arguments, [name](const Argument& argument) {
            const auto* bound = std::get_if<BufferArgument>(&argument);
            return bound != nullptr && bound->buffer == name && bound->mayWrite;
        });
        if (!isWritable || m_neverWritten.contains({step, name}))
            return false;

        const TracedLaunch launch = CLYDE_TRY(orInvalid(tracedLaunch(m_plan, number)));
        const MemoryState before = CLYDE_TRY(m_replay.stateAfter(number, m_timeout));
        const MemoryState after = CLYDE_TRY(m_replay.applyLaunch(before, number, m_timeout));
        const bool isChanged = bytesOf(before, target) != bytesOf(after, target);
        WriterObservation wanted{launch, name, target.offset, bytesOf(after, target), !isChanged};
        FoundWriter found = CLYDE_TRY(search(wanted, before));
        if (!found.mayWrite)
            m_neverWritten.emplace(step, name);
        // It may have been written with the value that it had.
        if (!found.item && !found.isExhaustive &&
            (found.mayRead || CLYDE_TRY(overwritesMark(number, target, before)))) {
            wanted.onlyLikelyGroups = false;
            found = CLYDE_TRY(search(wanted, before));
        }
        if (!found.item && isChanged)
            return tl::unexpected(Refusal{
                Status::FaultsFound,
                {fmt::format("{} changes {} on the device, but none of its work-items writes that in the simulator",
                             describeLaunch(launch, m_plan),
                             describeTarget(regionOf(name), std::int64_t(target.offset), target.size)),
                 m_plan.steps[step].location,
                 "Look for a race, an uninitialised index or a write out of bounds; Check finds these."}});
        if (!found.item)
            return false;
        CLYDE_TRY(recordWrite(launch, found, target, before, value));
        if (!m_result.trace->isCut())
            add(findRaceBetweenGroups(*m_result.trace, m_plan, before, after));
        return true;
    }

    /// Whether the launch, on the device, writes over the target once that holds something else. This settles whether
    /// a kernel that never reads the buffer writes the target, without simulating all its groups.
    Outcome<bool> overwritesMark(std::uint64_t number, const Target& target, MemoryState state)
    {
        Array& array = state[target.memory];
        const Bytes marked = CLYDE_TRY(orInvalid(Bytes::allocate(array.byteSize(), Bytes::Sharing::BetweenProcesses)));
        marked.populate();
        array.writeTo(marked.span());
        for (std::byte& byte : marked.span().subspan(target.offset, target.size))
            byte = ~byte;
        array = {array.type, array.shape, marked};
        const MemoryState after = CLYDE_TRY(m_replay.applyLaunch(state, number, m_timeout));
        return bytesOf(after, target) != bytesOf(state, target);
    }

    Outcome<void> recordWrite(const TracedLaunch& launch, const FoundWriter& found, const Target& target,
                              const MemoryState& before, std::span<const std::byte> value)
    {
        CLYDE_TRY(record(launch, *found.item, before));
        const TracePointer trace = m_result.trace;
        const auto region = std::ranges::find(trace->regions, nameAt(launch.number, target.memory), &Region::buffer);
        const auto offset = static_cast<std::int64_t>(target.offset);
        const std::optional<std::uint32_t> write =
            findLastWrite(*trace, std::uint32_t(region - trace->regions.begin()), offset, target.size,
                          std::uint32_t(trace->accesses.size()));
        if (!write || trace->items[m_result.cursor.item].isCut) {
            m_result.trace.reset();
            return tl::unexpected(
                Refusal{trace->isCut() ? Status::TimedOut : Status::FaultsFound,
                        {fmt::format("work-item {} of {} writes {} here, but {}", launch.describe(*found.item),
                                     describeLaunch(launch, m_plan), describeTarget(*region, offset, target.size),
                                     trace->isCut() ? "a trace cannot hold all that it does"
                                                    : "only after other groups have run: that is a race"),
                         found.location}});
        }
        m_result.provenance = provenanceOfWrite(trace, *write, offset, target.size);
        m_result.cursor = m_result.provenance->cursor();

        const MemoryAccess& access = trace->accesses[*write];
        const std::int64_t first = std::max(offset, access.offset);
        const std::uint64_t size = std::min<std::uint64_t>(offset + target.size, access.offset + access.size) - first;
        add(compareWithDevice(*region, first, bytesWritten(*trace, access).subspan(first - access.offset, size),
                              value.subspan(first - offset, size), found.location));
        if (access.kind == MemoryAccess::Kind::Atomic)
            add(Diagnostic{Severity::Note, Origin::Run, found.location,
                           fmt::format("this is the last of {} to {}, found by simulating {} in order",
                                       formatCount(found.writes, "write"), m_result.provenance->target,
                                       formatCount(found.groupsRun, "group"))});
        return {};
    }

    Session& m_session;
    Timeout m_timeout;
    TraceReport& m_result;
    const Plan& m_plan;
    Report m_simulated;
    Replay m_replay;
    std::set<std::pair<std::size_t, std::size_t>> m_neverWritten; ///< steps, with names that their code only reads
};

TraceReport withUnsetSource(TraceReport traced)
{
    if (traced.provenance && traced.report.plan)
        if (std::optional<Error> unset = findUnsetSource(*traced.provenance, *traced.report.plan))
            traced.report.diagnostics.insert(
                traced.report.diagnostics.begin(),
                {Severity::Warning, Origin::Run, unset->location, unset->message, unset->help});
    return traced;
}

template <typename Work>
TraceReport traceWith(Session& session, const Request& request, Work work)
{
    session.startSimulator();
    Preparation onDevice(session, request);
    if (!onDevice.plan() || !settleLocalSizes(session, request, onDevice))
        return {std::move(onDevice.report())};
    settleLoops(session, request, onDevice.report());
    Preparation simulated(session, request, Preparation::Target::Simulator);
    if (!simulated.plan() || !settleLocalSizes(session, request, simulated))
        return {std::move(simulated.report())};

    TraceReport result{std::move(onDevice.report())};
    Tracer tracer(session, request, result, std::move(simulated.report()));
    if (const Outcome<void> done = work(tracer); !done) {
        result.report.status = done.error().status;
        result.report.diagnostics.push_back(toDiagnostic(done.error().error, Origin::Run));
    }
    return withUnsetSource(std::move(result));
}

} // namespace

Report prepareForTrace(Session& session, const Request& request)
{
    Report report = prepareExperiment(session, request);
    settleLoops(session, request, report);
    return report;
}

TraceReport traceItem(Session& session, const Request& request, const ItemQuery& query)
{
    return traceWith(session, request, [&query](Tracer& tracer) { return tracer.traceItem(query); });
}

TraceReport traceElement(Session& session, const Request& request, const ElementQuery& query)
{
    return traceWith(session, request, [&query](Tracer& tracer) { return tracer.traceElement(query); });
}

TraceReport traceRead(Session& session, const Request& request, const TracePointer& trace, std::uint32_t read)
{
    std::optional<Provenance> within = provenanceWithinGroup(trace, read);
    if (!within)
        return traceWith(session, request, [&](Tracer& tracer) { return tracer.traceRead(trace, read); });
    return withUnsetSource(
        {prepareForTrace(session, request), within->trace, within->trace ? within->cursor() : Cursor(), within});
}

} // namespace clyde
