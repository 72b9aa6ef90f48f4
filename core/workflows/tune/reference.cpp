#include "workflows/tune/reference.h"

#include "base/c_tokens.h"
#include "base/hash.h"
#include "base/overloaded.h"
#include "plan/launches.h"
#include "plan/planning_context.h"
#include "workflows/findings.h"
#include "workflows/tune/source_use.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

using Indices = std::set<std::size_t>;

/// What a part of a plan's sequence involves.
struct Footprint {
    Indices steps;
    Indices touched;
    Indices written;
    Indices swapped;

    void addStep(const Plan& plan, std::size_t step)
    {
        steps.insert(step);
        for (const Argument& argument : plan.steps[step].arguments) {
            const auto* bound = std::get_if<BufferArgument>(&argument);
            if (bound)
                touched.insert(bound->buffer);
            if (bound && bound->mayWrite)
                written.insert(bound->buffer);
        }
    }

    void add(const Plan& plan, const Sequence& sequence)
    {
        if (sequence.step)
            addStep(plan, *sequence.step);
        for (Indices* buffers : {&touched, &written, &swapped})
            buffers->insert(sequence.swap.begin(), sequence.swap.end());
        for (const Sequence& inner : sequence.group)
            add(plan, inner);
    }
};

Footprint footprintOf(const Plan& plan, const Sequence& sequence)
{
    Footprint footprint;
    footprint.add(plan, sequence);
    return footprint;
}

bool overlap(const Indices& a, const Indices& b)
{
    return std::ranges::any_of(a, [&b](std::size_t index) { return b.contains(index); });
}

Sequence itemsOf(const Plan& plan, const std::vector<std::size_t>& items)
{
    Sequence part;
    for (const std::size_t item : items)
        part.group.push_back(plan.sequence.group[item]);
    return part;
}

std::set<std::string> namesInFormulas(const Plan& plan, bool withChecks)
{
    std::set<std::string> names;
    const auto add = [&names](const Formula& formula) {
        for (const Token& token : tokenize(formula.text))
            names.emplace(token.text);
    };
    for (const BufferPlan& buffer : plan.buffers)
        std::ranges::for_each(buffer.formulas, add);
    for (const CheckPlan& check : plan.checks)
        if (const auto* formula = std::get_if<Formula>(&check.expected); formula && withChecks)
            add(*formula);
    return names;
}

std::string essenceOfSequence(const Plan& plan, const Sequence& sequence)
{
    const auto ofArgument = Overloaded{
        [](const ValueArgument& value) { return fmt::format("{}", value.bytes); },
        [](const LocalArgument& local) { return fmt::format("{}x{}", local.count.text(), local.elementSize); },
        [](const auto&) { return std::string(); },
    };
    std::string essence = fmt::format("({}", sequence.repeat);
    if (const Result<Launch> launch = sequence.step ? evaluateLaunch(plan, *sequence.step, 0) : Launch()) {
        essence += fmt::format("{}{}{}", launch->global, launch->local, launch->offset);
        for (const Argument& argument : launch->arguments)
            essence += std::visit(ofArgument, argument) + ',';
    }
    for (const Sequence& inner : sequence.group)
        essence += essenceOfSequence(plan, inner);
    return essence + ')';
}

/// The buffers that a timed step may write, and that an `equals` check or an untimed step then reads.
Indices buffersAtRisk(const Plan& plan)
{
    Footprint timed, later;
    for (const CheckPlan& check : plan.checks)
        if (const auto* other = std::get_if<EqualsBuffer>(&check.expected))
            later.touched.insert({check.buffer, other->buffer});
    if (later.touched.empty())
        return {};
    for (const std::size_t step : footprintOf(plan, plan.sequence).steps)
        if (plan.steps[step].timed || !timed.steps.empty())
            (plan.steps[step].timed ? timed : later).addStep(plan, step);
    std::erase_if(timed.written, [&later](std::size_t buffer) { return !later.touched.contains(buffer); });
    return timed.written;
}

/// The buffers at risk that the default configuration leaves as they are, if it is right.
std::vector<std::size_t> findInputs(Session& session, const DeviceInfo& device, Plan plan, Timeout timeout)
{
    const Indices atRisk = buffersAtRisk(plan);
    if (atRisk.size() < 2) // one is the output
        return {};
    for (BufferPlan& buffer : plan.buffers)
        buffer.uninitialized = false;
    ExecuteRequest request{
        .plan = plan, .wantedData = std::vector<bool>(plan.buffers.size()), .endLaunch = launchCount(plan.sequence)};
    const Outcome<ExecuteAnswer> answer = session.execute(device, std::move(request), timeout).answer;
    std::vector<std::size_t> inputs;
    if (answer && std::ranges::all_of(answer->run.checks, &CheckResult::passed) && timedStepsWrote(plan, answer->run))
        std::ranges::copy_if(atRisk, std::back_inserter(inputs),
                             [&answer](std::size_t buffer) { return !answer->run.buffers[buffer].changed; });
    return inputs;
}

/// Runs a plan for what it leaves in some buffers.
Outcome<std::map<std::size_t, Array>> contentsAfter(Session& session, const DeviceInfo& device, Plan plan,
                                                    const Indices& buffers, Timeout timeout)
{
    plan.checks.clear();
    ExecuteRequest request{.plan = plan, .endLaunch = launchCount(plan.sequence)};
    for (std::size_t buffer = 0; buffer < plan.buffers.size(); ++buffer) {
        request.wantedData.push_back(buffers.contains(buffer));
        request.plan.buffers[buffer].uninitialized = false;
    }
    const ExecuteAnswer answer = CLYDE_TRY(session.execute(device, std::move(request), timeout).answer);
    if (const Diagnostics faults = describeFaults(plan, answer); !faults.empty())
        return tl::unexpected(Refusal{Status::FaultsFound, {faults[0].message, faults[0].location, faults[0].help}});
    std::map<std::size_t, Array> contents;
    for (const std::size_t buffer : buffers)
        contents[buffer] = *answer.run.buffers[buffer].after;
    return contents;
}

} // namespace

Outcome<TuneReference> TuneReference::make(Session& session, const DeviceInfo& device, const Plan& basis,
                                           Timeout timeout)
{
    TuneReference reference;
    if (!basis.hasVariables)
        reference.chooseSharedSteps(basis);
    Plan plan = basis;
    if (!reference.m_sharedItems.empty()) {
        plan.sequence = itemsOf(basis, reference.m_sharedItems);
        const Indices written = footprintOf(plan, plan.sequence).written;
        reference.m_sharedResults = CLYDE_TRY(contentsAfter(session, device, plan, written, timeout));
        reference.m_essence = reference.essenceOf(basis);
        reference.dropSharedSteps(plan = basis);
    }
    if (plan.checks.empty())
        reference.m_expected =
            CLYDE_TRY(contentsAfter(session, device, plan, footprintOf(plan, plan.sequence).written, timeout));
    reference.m_ownItems = plan.sequence.group.size();
    reference.m_inputs = findInputs(session, device, std::move(plan), timeout);
    return reference;
}

Result<Plan> TuneReference::adapt(Plan plan) const
{
    if (!m_sharedItems.empty() && !plan.hasVariables && essenceOf(plan) == m_essence)
        dropSharedSteps(plan);
    // Memory that is left unwritten could still hold the right answer, from the configuration before.
    for (BufferPlan& buffer : plan.buffers)
        buffer.uninitialized = false;
    CLYDE_TRY(addChecks(plan));
    return plan;
}

std::vector<std::size_t> TuneReference::inputsToKeep(const Plan& adapted) const
{
    std::vector<std::size_t> inputs = m_inputs;
    // Where the shared steps run again, they change what they set up.
    if (adapted.sequence.group.size() != m_ownItems)
        std::erase_if(inputs, [this](std::size_t buffer) { return m_sharedResults.contains(buffer); });
    return inputs;
}

/// An untimed item can run ahead of the others if none before it has a say in its buffers, and if no formula needs
/// what those held at the start.
void TuneReference::chooseSharedSteps(const Plan& basis)
{
    const std::set<std::string> inFormulas = namesInFormulas(basis, true);
    const auto isInFormula = [&](std::size_t buffer) { return inFormulas.contains(basis.buffers[buffer].name); };
    const auto mustRepeat = [&basis](std::size_t step) {
        return basis.steps[step].timed || variesWithIteration(basis.steps[step]);
    };
    Footprint kept;
    std::vector<std::string> kernels;
    for (std::size_t item = 0; item < basis.sequence.group.size(); ++item) {
        const Footprint own = footprintOf(basis, basis.sequence.group[item]);
        if (std::ranges::any_of(own.steps, mustRepeat) || std::ranges::any_of(own.written, isInFormula) ||
            overlap(own.touched, kept.written) || overlap(own.written, kept.touched)) {
            kept.add(basis, basis.sequence.group[item]);
            continue;
        }
        m_sharedItems.push_back(item);
        for (const std::size_t step : own.steps)
            kernels.push_back(basis.steps[step].kernel);
    }
    m_namesReached = namesReachedBy(basis.program.source, kernels);
}

std::string TuneReference::essenceOf(const Plan& plan) const
{
    const Sequence shared = itemsOf(plan, m_sharedItems);
    const Indices touched = footprintOf(plan, shared).touched;
    const bool hasFormulas =
        std::ranges::any_of(touched, [&plan](std::size_t buffer) { return !plan.buffers[buffer].formulas.empty(); });
    const std::set<std::string> inFormulas = hasFormulas ? namesInFormulas(plan, false) : std::set<std::string>();

    std::string essence = essenceOfSequence(plan, shared);
    for (std::size_t index = 0; index < plan.buffers.size(); ++index)
        if (const BufferPlan& buffer = plan.buffers[index]; touched.contains(index) || inFormulas.contains(buffer.name))
            essence += fmt::format("{} {}\n", fingerprint(buffer), checksum(buffer.contents.stored.span()));
    const std::vector<Define>& defines = plan.program.source.defines;
    const bool formulasUseDefines =
        std::ranges::any_of(defines, [&inFormulas](const Define& define) { return inFormulas.contains(define.name); });
    for (const Define& define : defines) {
        const bool matters = !m_namesReached || m_namesReached->contains(define.name) || formulasUseDefines;
        essence += fmt::format("{}={}\n", define.name, matters ? define.value : "");
    }
    for (const auto& [name, value] : plan.params)
        if (inFormulas.contains(name))
            essence += value.toString() + '\n';
    return essence;
}

void TuneReference::dropSharedSteps(Plan& plan) const
{
    for (const std::size_t step : footprintOf(plan, itemsOf(plan, m_sharedItems)).steps)
        plan.steps[step].arguments.clear();
    for (std::size_t erased = 0; erased < m_sharedItems.size(); ++erased)
        plan.sequence.group.erase(plan.sequence.group.begin() + std::ptrdiff_t(m_sharedItems[erased] - erased));

    Indices needed = footprintOf(plan, plan.sequence).touched;
    for (const CheckPlan& check : plan.checks)
        needed.insert(check.buffer);
    for (const auto& [index, contents] : m_sharedResults) {
        BufferPlan& buffer = plan.buffers[index];
        buffer.formulas.clear();
        buffer.contents = contents;
        if (needed.contains(index) || buffer.image)
            continue;
        // Only checks read it, and they do so on the host.
        buffer.contents = {contents.type, {1}};
        for (CheckPlan& check : plan.checks)
            if (const auto* other = std::get_if<EqualsBuffer>(&check.expected); other && other->buffer == index)
                check.expected = contents;
    }
}

/// Scratch buffers may have another size in each configuration. Those of the last step may not.
Result<> TuneReference::addChecks(Plan& plan) const
{
    if (m_expected.empty() || launchCount(plan.sequence) == 0)
        return {};
    Footprint last;
    last.addStep(plan, positionOf(plan, launchCount(plan.sequence) - 1).step);
    for (const auto& [index, expected] : m_expected) {
        const BufferPlan& buffer = plan.buffers[index];
        if (buffer.contents.shape == expected.shape && haveSameLayout(buffer.contents.type, expected.type))
            plan.checks.push_back({index, buffer.location, "", expected, defaultTolerance});
        else if (last.written.contains(index))
            return tl::unexpected(
                Error{fmt::format("'{}' has another size or type than in the default configuration, so it cannot be "
                                  "verified against that",
                                  buffer.name),
                      buffer.location, "Add [[checks]] that hold for every configuration, such as a sum."});
    }
    return {};
}

bool timedStepsWrote(const Plan& plan, const RunResult& run)
{
    Footprint timed{.written = footprintOf(plan, plan.sequence).swapped}, untimed;
    for (std::size_t step = 0; step < plan.steps.size(); ++step)
        (plan.steps[step].timed ? timed : untimed).addStep(plan, step);
    for (std::size_t buffer = 0; buffer < run.buffers.size(); ++buffer)
        if (run.buffers[buffer].changed && (timed.written.contains(buffer) || !untimed.written.contains(buffer)))
            return true;
    return false;
}

} // namespace clyde
