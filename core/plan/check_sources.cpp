#include "plan/check_sources.h"

#include "plan/buffer_use.h"
#include "plan/launches.h"

#include <algorithm>

namespace clyde {
namespace {

using StepSet = std::set<std::size_t>;

/// Which launched steps may write which buffers, going by their parameters.
class DataFlow {
public:
    explicit DataFlow(const Plan& plan)
        : m_plan(plan), m_extents(findLaunchExtents(plan)), m_writers(plan.buffers.size())
    {
        for (std::size_t buffer = 0; buffer < plan.buffers.size(); ++buffer)
            m_partners.push_back(swapPartnersOf(plan, buffer));
        for (const auto& [step, extent] : m_extents)
            for (const Argument& argument : plan.steps[step].arguments)
                if (const auto* bound = std::get_if<BufferArgument>(&argument); bound && bound->mayWrite)
                    for (const std::size_t name : m_partners[bound->buffer])
                        m_writers[name].insert(step);
    }

    const LaunchExtent& extentOf(std::size_t step) const { return m_extents.at(step); }
    const StepSet& writersOf(std::size_t buffer) const { return m_writers[buffer]; }
    bool isSwapped(std::size_t buffer) const { return m_partners[buffer].size() > 1; }

    bool anyIsTimed(const StepSet& steps) const
    {
        return std::ranges::any_of(steps, [this](std::size_t step) { return m_plan.steps[step].timed; });
    }

    /// The steps that may have a say in a buffer's final contents, by ways that avoid `excluded`.
    StepSet lineageOf(std::size_t buffer, const StepSet& excluded = {}) const
    {
        StepSet lineage;
        std::set<std::size_t> needed{buffer};
        for (auto entry = m_extents.rbegin(); entry != m_extents.rend(); ++entry) {
            const std::size_t step = entry->first;
            if (excluded.contains(step) ||
                std::ranges::none_of(needed, [&](std::size_t name) { return m_writers[name].contains(step); }))
                continue;
            lineage.insert(step);
            needed.merge(buffersOf(m_plan.steps[step]));
        }
        return lineage;
    }

    bool mayHoldDataBefore(std::size_t buffer, std::size_t step) const
    {
        const BufferPlan& declared = m_plan.buffers[buffer];
        const Array& contents = declared.contents;
        return !contents.stored.empty() || !contents.fills.empty() || !contents.edits.empty() ||
               !declared.formulas.empty() || isSwapped(buffer) ||
               (!m_writers[buffer].empty() && *m_writers[buffer].begin() < step);
    }

private:
    const Plan& m_plan;
    std::map<std::size_t, LaunchExtent> m_extents;
    std::vector<StepSet> m_writers;
    std::vector<std::set<std::size_t>> m_partners;
};

/// Finds the inputs to watch for one `equals` check.
class InputFinder {
public:
    InputFinder(const Plan& plan, const DataFlow& flow, std::size_t check)
        : m_plan(plan), m_flow(flow), m_check(check), m_tested(plan.checks[check].buffer),
          m_reference(std::get<EqualsBuffer>(plan.checks[check].expected).buffer)
    {
        // `equals` reads the same both ways.
        if (flow.anyIsTimed(flow.writersOf(m_reference)) && !flow.anyIsTimed(flow.writersOf(m_tested)))
            std::swap(m_tested, m_reference);
        // Kernels often share one list of parameters, so that each may write both sides.
        StepSet lastWriter;
        if (const StepSet& writers = flow.writersOf(m_reference); !writers.empty()) {
            const std::size_t last = *writers.rbegin();
            const StepSet& rivals = flow.writersOf(m_tested);
            if (!plan.steps[last].timed || !rivals.contains(last) || (rivals.size() > 1 && *rivals.rbegin() == last))
                lastWriter.insert(last);
        }
        m_testedSteps = flow.lineageOf(m_tested, lastWriter);
    }

    void addTo(std::vector<WatchedInput>& inputs) const
    {
        std::map<std::size_t, std::optional<std::size_t>> lastReaders;
        for (const std::size_t step : m_flow.lineageOf(m_reference, m_testedSteps))
            for (const std::size_t buffer : buffersOf(m_plan.steps[step]))
                lastReaders[buffer] = step;
        lastReaders.try_emplace(m_reference);
        for (const auto& [buffer, reader] : lastReaders)
            if (std::ranges::count(m_plan.checks[m_check].mayChange, buffer) == 0)
                addWatches(buffer, reader, inputs);
    }

private:
    /// Only the last kernel under test to take the input counts. What an earlier one did to it, both sides have seen.
    void addWatches(std::size_t buffer, std::optional<std::size_t> reader, std::vector<WatchedInput>& inputs) const
    {
        WatchedInput input{.check = m_check,
                           .reader = reader,
                           .readBuffer = buffer,
                           .isSwapped = m_flow.isSwapped(buffer),
                           .isConstant = m_flow.writersOf(buffer).empty() && !m_flow.isSwapped(buffer)};
        std::uint64_t readAt = launchCount(m_plan.sequence);
        if (reader) {
            const LaunchExtent& extent = m_flow.extentOf(*reader);
            readAt = input.isSwapped ? extent.last + 1 - extent.lastRepeat : extent.first;
        }
        input.whenRead = {readAt, namesAfter(m_plan, readAt)[buffer]};

        const bool hasTimedStep = std::ranges::any_of(m_plan.steps, &KernelStep::timed);
        std::optional<std::pair<std::string, std::size_t>> lastUse; // a kernel and its parameter
        for (const std::size_t step : std::vector(m_testedSteps.rbegin(), m_testedSteps.rend())) {
            const KernelStep& launched = m_plan.steps[step];
            const bool isUnderTest = launched.timed || !hasTimedStep;
            const std::optional<std::size_t> position = findParameter(step, input.whenRead.memory, input.isSwapped);
            if (!position || (!isUnderTest && buffer == m_tested))
                continue;
            const std::pair use(launched.kernel, *position);
            if (lastUse.value_or(use) != use || (reader && step > *reader) || !isUnderTest)
                return;
            lastUse = use;
            const auto& bound = std::get<BufferArgument>(launched.arguments[*position]);
            if ((bound.mayWrite || input.isConstant) && m_flow.mayHoldDataBefore(bound.buffer, step))
                inputs.push_back(watchedIn(input, step, bound.buffer));
            if (input.isSwapped || input.isConstant)
                return;
        }
    }

    /// The parameter that is given `memory` in a step's last launch; a writable one if there is a choice.
    std::optional<std::size_t> findParameter(std::size_t step, std::size_t memory, bool isSwapped) const
    {
        const std::vector<Argument>& arguments = m_plan.steps[step].arguments;
        const std::vector<std::size_t> names =
            isSwapped ? namesAfter(m_plan, m_flow.extentOf(step).last) : std::vector<std::size_t>();
        std::optional<std::size_t> found;
        for (std::size_t position = 0; position < arguments.size(); ++position)
            if (const auto* bound = std::get_if<BufferArgument>(&arguments[position]);
                bound && (isSwapped ? names[bound->buffer] : bound->buffer) == memory && (!found || bound->mayWrite))
                found = position;
        return found;
    }

    WatchedInput watchedIn(WatchedInput input, std::size_t step, std::size_t buffer) const
    {
        const LaunchExtent& extent = m_flow.extentOf(step);
        input.step = step;
        input.buffer = buffer;
        input.before = {input.isSwapped ? extent.last : extent.first, input.whenRead.memory};
        input.after = {input.isSwapped ? extent.last + 1 : extent.first + extent.firstRepeat, input.whenRead.memory};
        if (!input.isConstant && buffer != m_tested && !m_flow.isSwapped(m_tested) &&
            m_flow.writersOf(m_tested).contains(step) && m_flow.mayHoldDataBefore(m_tested, step))
            input.answer = m_tested;
        return input;
    }

    const Plan& m_plan;
    const DataFlow& m_flow;
    std::size_t m_check;
    std::size_t m_tested;
    std::size_t m_reference;
    StepSet m_testedSteps;
};

} // namespace

void classifyCheck(CheckPlan& check, const Plan& plan)
{
    const DataFlow flow(plan);
    check.isOutput = !flow.writersOf(check.buffer).empty();
    check.isComputed = check.isComputed || std::holds_alternative<Formula>(check.expected);
    if (const auto* other = std::get_if<EqualsBuffer>(&check.expected)) {
        const BufferPlan& buffer = plan.buffers[other->buffer];
        check.isComputed =
            buffer.contents.stored.empty() || !buffer.formulas.empty() || !flow.writersOf(other->buffer).empty();
        // Otherwise the check's own buffer may be the input of a round trip.
        check.isOutput &= !flow.anyIsTimed(flow.lineageOf(other->buffer));
    }
}

std::vector<WatchedInput> findWatchedInputs(const Plan& plan)
{
    std::vector<WatchedInput> inputs;
    std::optional<DataFlow> flow;
    for (std::size_t index = 0; index < plan.checks.size(); ++index) {
        const auto* other = std::get_if<EqualsBuffer>(&plan.checks[index].expected);
        if (other && other->buffer != plan.checks[index].buffer)
            InputFinder(plan, flow ? *flow : flow.emplace(plan), index).addTo(inputs);
    }
    return inputs;
}

} // namespace clyde
