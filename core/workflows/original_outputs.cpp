#include "workflows/original_outputs.h"

#include "data/tolerance.h"
#include "plan/buffer_use.h"
#include "plan/launches.h"

namespace clyde {
namespace {

bool canCompare(const Array& a, const Array& b)
{
    return a.count() == b.count() && columnsOf(a.type).size() == columnsOf(b.type).size();
}

bool isInCheck(const CheckPlan& check, std::size_t buffer)
{
    const auto* other = std::get_if<EqualsBuffer>(&check.expected);
    // Many results have a property, so it is no reason not to compare them.
    return (check.buffer == buffer && !std::holds_alternative<Property>(check.expected)) ||
           (other && other->buffer == buffer);
}

bool feedsChecks(Session& session, const DeviceInfo& device, Plan plan, std::size_t buffer, Timeout timeout)
{
    std::vector<std::size_t> takers;
    for (const auto& [step, extent] : findLaunchExtents(plan))
        if (buffersOf(plan.steps[step]).contains(buffer))
            takers.push_back(step);
    if (takers.size() < 2 && (takers.empty() || swapPartnersOf(plan, buffer).size() == 1))
        return false;
    BufferPlan standIn = plan.buffers[buffer];
    standIn.name += "_as_declared";
    standIn.uninitialized = false;
    for (Argument& argument : plan.steps[takers.back()].arguments)
        if (auto* bound = std::get_if<BufferArgument>(&argument); bound && bound->buffer == buffer)
            bound->buffer = plan.buffers.size();
    plan.buffers.push_back(std::move(standIn));
    ExecuteRequest request{
        .plan = plan, .wantedData = std::vector<bool>(plan.buffers.size()), .endLaunch = launchCount(plan.sequence)};
    const Outcome<ExecuteAnswer> answer = session.execute(device, std::move(request), timeout).answer;
    if (!answer)
        return answer.error().status == Status::Crashed || answer.error().status == Status::TimedOut;
    return !std::ranges::all_of(answer->run.checks, &CheckResult::passed);
}

} // namespace

bool hasCheck(const Plan& plan, std::size_t buffer)
{
    return std::ranges::any_of(plan.checks, [buffer](const CheckPlan& check) { return isInCheck(check, buffer); });
}

std::vector<bool> OriginalOutputs::outputsOf(const Plan& plan)
{
    const TimedSpan span = findTimedSpan(plan);
    std::vector<bool> outputs = span.mayWrite;
    for (const auto& [step, extent] : findLaunchExtents(plan))
        for (const Argument& argument : plan.steps[step].arguments)
            if (const auto* bound = std::get_if<BufferArgument>(&argument);
                bound && bound->mayWrite && extent.last >= span.end)
                outputs[bound->buffer] = true;
    for (std::size_t buffer = 0; buffer < outputs.size(); ++buffer) {
        // The spare of a pair that is swapped holds the pass before the last.
        const bool isSpare = !hasCheck(plan, buffer) &&
                             std::ranges::any_of(swapPartnersOf(plan, buffer),
                                                 [&plan](std::size_t partner) { return hasCheck(plan, partner); });
        outputs[buffer] = outputs[buffer] && plan.buffers[buffer].isCompared && !isSpare;
    }
    return outputs;
}

OriginalOutputs::OriginalOutputs(std::string name, const Plan& plan, const RunResult& run) : m_name(std::move(name))
{
    const std::vector<bool> outputs = outputsOf(plan);
    for (std::size_t buffer = 0; buffer < outputs.size(); ++buffer) {
        if (!outputs[buffer])
            continue;
        const BufferResult& result = run.buffers[buffer];
        Output& output = m_outputs[buffer] = {*result.after, result.changed};
        if (!result.changed || hasCheck(plan, buffer))
            continue;
        const Tolerance usual = doubled(sampledTolerance(output.contents, *findColumns(output.contents.type, "")));
        if (!nextMismatch(*result.before, {std::make_shared<Array>(output.contents), usual}, 0))
            output.fineTolerances = tolerancesForChanges(*result.before, output.contents);
    }
}

std::vector<CheckPlan> OriginalOutputs::checksFor(const Plan& plan) const
{
    std::vector<CheckPlan> checks;
    const std::vector<bool> outputs = outputsOf(plan);
    for (const auto& [buffer, output] : m_outputs)
        if (outputs[buffer] && canCompare(plan.buffers[buffer].contents, output.contents))
            addChecks(plan, buffer, checks);
    return checks;
}

std::vector<std::size_t> OriginalOutputs::misfitsOf(const Plan& plan) const
{
    std::vector<std::size_t> misfits;
    for (const auto& [buffer, output] : m_outputs)
        if (!canCompare(plan.buffers[buffer].contents, output.contents))
            misfits.push_back(buffer);
    return misfits;
}

/// A check of a sum says that the elements are free to differ.
void OriginalOutputs::addChecks(const Plan& plan, std::size_t buffer, std::vector<CheckPlan>& checks) const
{
    const Output& output = m_outputs.at(buffer);
    const BufferPlan& own = plan.buffers[buffer];
    const std::vector<Column> columns = columnsOf(own.contents.type);
    const auto add = [&](const std::string& field, const std::optional<Tolerance>& tolerance, bool isAlone) {
        checks.push_back({.buffer = buffer,
                          .location = own.location,
                          .field = field,
                          .expected = output.contents,
                          .tolerance = tolerance,
                          .isComputed = isAlone && output.changed,
                          .isOutput = isAlone && output.changed,
                          .otherRun = m_name});
    };
    std::vector<bool> isChecked(columns.size());
    for (const CheckPlan& check : plan.checks) {
        if (!isInCheck(check, buffer))
            continue;
        const ColumnRange range = *findColumns(plan.buffers[check.buffer].contents.type, check.field);
        std::fill_n(isChecked.begin() + std::ptrdiff_t(range.first), range.count, true);
        if (check.comparesElements() && findColumns(own.contents.type, check.field))
            add(check.field, check.tolerance, false);
    }
    if (output.fineTolerances.empty() && std::ranges::none_of(isChecked, std::identity()))
        return add("", std::nullopt, true);
    for (std::size_t column = 0; column < columns.size(); ++column)
        if (!isChecked[column])
            add(columns[column].name, output.fineTolerances.empty() ? std::nullopt : output.fineTolerances[column],
                true);
}

bool isIntermediate(Session& session, const DeviceInfo& device, Plan plan, std::size_t buffer, Timeout timeout)
{
    std::erase_if(plan.checks, [](const CheckPlan& check) { return !check.otherRun.empty(); });
    if (plan.checks.empty() || hasCheck(plan, buffer))
        return false;
    return std::ranges::any_of(swapPartnersOf(plan, buffer),
                               [&](std::size_t name) { return feedsChecks(session, device, plan, name, timeout); });
}

} // namespace clyde
