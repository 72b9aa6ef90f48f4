#include "protocol/runner_messages.h"

#include "protocol/codec.h"

/// A trace has millions of these, so a list of them travels as its bytes.
template <typename Record>
requires(std::is_same_v<Record, clyde::Stop> || std::is_same_v<Record, clyde::Frame> ||
         std::is_same_v<Record, clyde::Declaration> || std::is_same_v<Record, clyde::PrivateWrite> ||
         std::is_same_v<Record, clyde::MemoryAccess> || std::is_same_v<Record, clyde::Decision> ||
         std::is_same_v<Record, clyde::FlowJoin> ||
         std::is_same_v<Record, std::byte>) struct nlohmann::adl_serializer<std::vector<Record>> {
    static void to_json(json& to, const std::vector<Record>& records)
    {
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(records.data());
        to = json::binary(std::vector(bytes, bytes + records.size() * sizeof(Record)));
    }
    static void from_json(const json& from, std::vector<Record>& records)
    {
        records.resize(from.get_binary().size() / sizeof(Record));
        std::copy_n(from.get_binary().data(), records.size() * sizeof(Record),
                    reinterpret_cast<std::uint8_t*>(records.data()));
    }
};

namespace clyde {

static void to_json(Json& to, const Expression& expression)
{
    to = expression.text();
}

static void from_json(const Json& from, Expression& expression)
{
    Result<Expression> parsed = Expression::parse(from.get<std::string>());
    if (!parsed)
        throw std::runtime_error(parsed.error().message);
    expression = std::move(*parsed);
}

CLYDE_FIELDS(Column, name, offset, scalar)
CLYDE_FIELDS(ColumnRange, first, count)
CLYDE_FIELDS(ConstantFill, columns, values)
CLYDE_FIELDS(RandomFill, columns, low, high, key)
CLYDE_FIELDS(CellEdit, index, column, value)
CLYDE_FIELDS(Array, type, shape, stored, fills, edits)
CLYDE_FIELDS(Statistics, count, nanCount, infinityCount, min, max, mean, sum)
CLYDE_FIELDS(Tolerance, absolute, relative, ulps, floatAbsolutes)
CLYDE_FIELDS(Mismatch, index, column, actual, expected)
CLYDE_FIELDS(Comparison, mismatchedElements, first, largestError)

CLYDE_FIELDS(ParameterInfo, name, type, space, kind, isReadOnly, isWriteOnly)
CLYDE_FIELDS(KernelInfo, name, parameters, requiredLocalSize, maxWorkGroupSize, preferredGroupMultiple, localMemSize,
             privateMemSize, allowsUnevenGroups)
CLYDE_FIELDS(ProgramPlan, kind, source, moduleFile, builtinKernels, simulatorOptions, isMeantToFail)
CLYDE_FIELDS(ImageFormat, kind, order, channel, description)
CLYDE_FIELDS(Formula, text, field, location)
CLYDE_FIELDS(BufferPlan, name, location, contents, formulas, image, access, uninitialized, isCompared)
CLYDE_FIELDS(BufferArgument, buffer, mayWrite)
CLYDE_FIELDS(VaryingColumn, column, value)
CLYDE_FIELDS(ValueArgument, bytes, varying)
CLYDE_FIELDS(LocalArgument, count, elementSize)
CLYDE_FIELDS(SamplerArgument, normalized, addressing, filter)
CLYDE_FIELDS(DriverChoice, global, local)
CLYDE_FIELDS(Counters::Named, name, pass)
CLYDE_FIELDS(Counters, iteration, named)
CLYDE_FIELDS(KernelStep, kernel, location, global, local, offset, arguments, timed, driverChoices, firstCounters)
CLYDE_FIELDS(Sequence, step, group, repeat, swap, setsIteration, counter, varyingRepeat, until, passEnds, passesRun,
             timesUsedUp, isOpen)
CLYDE_FIELDS(EqualsBuffer, buffer)
CLYDE_FIELDS(ExpectedSum, sum)
CLYDE_FIELDS(Property, formula)
CLYDE_FIELDS(CheckPlan, buffer, location, field, expected, tolerance, mayChange, isComputed, isOutput, otherRun)
CLYDE_FIELDS(Plan, program, scope, params, outOfOrder, buffers, steps, sequence, checks, flops, bytes, hasVariables)

CLYDE_FIELDS(CommandTiming, kind, name, bytes, queued, submitted, start, end, launch)
CLYDE_FIELDS(StepTiming, launches, totalNs, minNs, maxNs, firstLaunchCostNs)
CLYDE_FIELDS(BufferResult, statistics, changed, firstNotFinite, before, after)
CLYDE_FIELDS(SpoiledInput, buffer, step, reader)
CLYDE_FIELDS(CheckResult, passed, comparison, expected, tolerance, wasUntouched, columnOfNan, spoiled)
CLYDE_FIELDS(RunResult, launchesDone, steps, commands, commandsLeftOut, buffers, checks, settled)
CLYDE_FIELDS(RepeatRule, warmUpNs, leastRepeats, mostRepeats, budgetNs, precision, giveUpAboveNs, countsFirstPass)
CLYDE_FIELDS(Samples, totalNs, stepNs, warmUps, end)

CLYDE_FIELDS(Suspect, buffer, index)
CLYDE_FIELDS(CheckObservation, groups, isThorough, budgetNs, suspects, watchesNumbers)
CLYDE_FIELDS(Coverage, endLaunch, partOfNext)
CLYDE_FIELDS(Fault, kind, step, counters, object, place, message, help, otherPlace, otherMessage, count, extent)
CLYDE_FIELDS(FoundFaults, faults, hasMore)

CLYDE_FIELDS(TracedLaunch, number, step, iteration, kernel, dimensions, global, local, offset)
CLYDE_FIELDS(CodeScope, function, parent)
CLYDE_FIELDS(Place, location, scope)
CLYDE_FIELDS(Variable, name, type, extents, line, scope, region)
CLYDE_FIELDS(Region, name, space, type, shape, address, buffer, isImage)
CLYDE_FIELDS(Condition, location, arms)
CLYDE_FIELDS(ItemTrace, stops, frames, declarations, privateWrites, isCut)
CLYDE_FIELDS(UnsetRead, name, location)
CLYDE_FIELDS(GroupTrace, launch, group, groupsRunBefore, scopes, places, variables, regions, conditions, items,
             accesses, decisions, intervalStarts, data, joins, unsetReads)
CLYDE_FIELDS(TraceObservation, launch, item)
CLYDE_FIELDS(WriterObservation, launch, buffer, offset, expected, onlyLikelyGroups, endGroup)
CLYDE_FIELDS(FoundWriter, item, location, groupsRun, writes, isExhaustive, mayRead, mayWrite)
CLYDE_FIELDS(CountedBudget, measure, isPerGroup, coversStep)
CLYDE_FIELDS(SpendingObservation, budgets)
CLYDE_FIELDS(Spender, count, launch, item, line, countOnLine)
CLYDE_FIELDS(FoundSpenders, spenders)
CLYDE_FIELDS(ProfileObservation, mostEvents)
CLYDE_FIELDS(WarpRuns, count, packed, branch, lanes)
CLYDE_FIELDS(CountedWork, line, work, isDouble, runs, operations, flops)
CLYDE_FIELDS(CountedAccess, line, object, objectSize, space, kind, isImage, retries, bytes, requests, units, leastUnits,
             paddedUnits, cacheLines, newSectors, newBytes, misses, scatteredSectors, queue, size, offsets)
CLYDE_FIELDS(LaunchCounts, launch, itemsCounted, isCut, hasDoubles, localBytes, work, accesses)

CLYDE_FIELDS(WarmUp, device)
CLYDE_FIELDS(BuildRequest, device, program, isInteractive)
CLYDE_FIELDS(BinaryRequest, device, program)
CLYDE_FIELDS(ExecuteRequest, device, plan, wantedData, firstLaunch, endLaunch, resumedContents, observation, repeats,
             timesOnly, lookedAt, onlyPrepares)
CLYDE_FIELDS(DeviceAnswer, platforms, devices)
CLYDE_FIELDS(BuildLog, source, text, failed)
CLYDE_FIELDS(BuildAnswer, logs, kernels, timeNs, cached, hasVariables)
CLYDE_FIELDS(BinaryAnswer, binary)
CLYDE_FIELDS(KernelBody::Node, op, value, operands)
CLYDE_FIELDS(KernelBody::Access, parameter, kind, offset, size, guard)
CLYDE_FIELDS(KernelBody::Subscript, index, extent, guard)
CLYDE_FIELDS(KernelBody, kernel, isRead, nodes, accesses, localSubscripts, comparisons, idsAsked, imageTypes,
             subGroupSize, prints, hasBarrier)
CLYDE_FIELDS(BodiesRequest, program, kernels)
CLYDE_FIELDS(BodiesAnswer, bodies)
CLYDE_FIELDS(Overrun, buffer, step, first, last, fillsZone)
CLYDE_FIELDS(ExecuteAnswer, run, overruns, samples)
CLYDE_FIELDS(Refusal, status, error)
CLYDE_FIELDS(EarlyResult, buffer, result)
CLYDE_FIELDS(Progress, phase, formula, steps, launchesDone, partOfLaunch, repeatsDone, early)
CLYDE_FIELDS(Printed, text, bytesCut)
CLYDE_FIELDS(BadAccess, buffer, element)

bool ExecuteRequest::isSampled() const
{
    const auto* check = observation ? std::get_if<CheckObservation>(&*observation) : nullptr;
    return check != nullptr ? check->budgetNs.has_value()
                            : observation && std::holds_alternative<ProfileObservation>(*observation);
}

bool ExecuteRequest::fillsOnDemand(std::size_t buffer) const
{
    constexpr std::uint64_t leastSize = 8 << 20;
    return isSampled() && !plan.buffers[buffer].image && plan.buffers[buffer].contents.byteSize() >= leastSize &&
           std::ranges::all_of(plan.buffers, [](const BufferPlan& any) { return any.formulas.empty(); });
}

std::string encode(const RunnerRequest& request)
{
    return encodeMessage(request);
}

std::string encode(const RunnerMessage& message)
{
    return encodeMessage(message);
}

Result<RunnerRequest> decodeRunnerRequest(std::string_view payload)
{
    return decodeMessage<RunnerRequest>(payload);
}

Result<RunnerMessage> decodeRunnerMessage(std::string_view payload)
{
    return decodeMessage<RunnerMessage>(payload);
}

std::string fingerprint(const ProgramPlan& program)
{
    return encodeMessage(program);
}

std::string fingerprint(const BufferPlan& buffer)
{
    BufferPlan essence = buffer;
    essence.location = {};
    essence.contents.stored = {};
    for (Formula& formula : essence.formulas)
        formula.location = {};
    return encodeMessage(essence);
}

} // namespace clyde
