#include "tune/reference.h"

#include "base/hash.h"
#include "base/overloaded.h"
#include "plan/launches.h"
#include "source/c_tokens.h"
#include "system/parallel.h"
#include "tune/source_use.h"
#include "workflows/findings.h"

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
    std::vector<Formula> conditions;
    bool hasUnevenLoops = false;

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
        if (sequence.until)
            conditions.push_back(*sequence.until);
        hasUnevenLoops |= sequence.until || sequence.varyingRepeat;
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
    if (!withChecks)
        return names;
    for (const CheckPlan& check : plan.checks) {
        if (const auto* formula = std::get_if<Formula>(&check.expected))
            add(*formula);
        if (const auto* property = std::get_if<Property>(&check.expected))
            add(property->formula);
    }
    std::ranges::for_each(footprintOf(plan, plan.sequence).conditions, add);
    return names;
}

std::string fingerprintOfSequence(const Plan& plan, const Sequence& sequence)
{
    const auto ofArgument = Overloaded{
        [](const ValueArgument& value) { return fmt::format("{}", value.bytes); },
        [](const LocalArgument& local) { return fmt::format("{}x{}", local.count.text(), local.elementSize); },
        [](const auto&) { return std::string(); },
    };
    std::string text = fmt::format("({}", sequence.repeat);
    if (const Result<Launch> launch = sequence.step ? evaluateFirstLaunch(plan, *sequence.step) : Launch()) {
        text += fmt::format("{}{}{}", launch->global, launch->local, launch->offset);
        for (const Argument& argument : launch->arguments)
            text += std::visit(ofArgument, argument) + ',';
    }
    for (const Sequence& inner : sequence.group)
        text += fingerprintOfSequence(plan, inner);
    return text + ')';
}

/// Runs a plan for what it leaves in some buffers.
Outcome<RunResult> runFor(Session& session, const DeviceInfo& device, Plan plan, std::vector<bool> wanted,
                          Timeout timeout)
{
    for (BufferPlan& buffer : plan.buffers)
        buffer.uninitialized = false;
    ExecuteRequest request{.plan = plan, .wantedData = std::move(wanted), .endLaunch = launchCount(plan.sequence)};
    ExecuteAnswer answer = CLYDE_TRY(session.execute(device, std::move(request), timeout).answer);
    if (const Diagnostics faults = describeFaults(plan, answer); !faults.empty())
        return tl::unexpected(Refusal{Status::FaultsFound, {faults[0].message, faults[0].location, faults[0].help}});
    return std::move(answer.run);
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
        plan.checks.clear();
        const Indices written = footprintOf(plan, plan.sequence).written;
        std::vector<bool> wanted(plan.buffers.size());
        for (const std::size_t buffer : written)
            wanted[buffer] = true;
        const RunResult run = CLYDE_TRY(runFor(session, device, plan, wanted, timeout));
        for (const std::size_t buffer : written)
            reference.m_sharedResults[buffer] = *run.buffers[buffer].after;
        reference.m_sharedFingerprint = reference.fingerprintOfSharedSteps(basis);
        reference.dropSharedSteps(plan = basis);
    }
    CLYDE_TRY(reference.runOriginal(session, device, plan, timeout));
    return reference;
}

/// With checks, the search can go on without an original that is right.
Outcome<void> TuneReference::runOriginal(Session& session, const DeviceInfo& device, const Plan& plan, Timeout timeout)
{
    const std::vector<bool> outputs = OriginalOutputs::outputsOf(plan);
    const Outcome<RunResult> run = runFor(session, device, plan, outputs, timeout);
    if (!run && plan.checks.empty())
        return tl::unexpected(run.error());
    if (run && std::ranges::all_of(run->checks, &CheckResult::passed))
        m_original.emplace("the default configuration", plan, *run);
    for (std::size_t buffer = 0; buffer < outputs.size(); ++buffer) {
        if (!outputs[buffer] || (run && !run->buffers[buffer].changed))
            continue;
        if (m_original && isIntermediate(session, device, plan, buffer, timeout))
            m_intermediates.insert(buffer);
        else if (!m_original && !hasCheck(plan, buffer))
            m_unverified.push_back(plan.buffers[buffer].name);
    }
    return {};
}

Result<Plan> TuneReference::adapt(Plan plan) const
{
    if (!m_sharedItems.empty() && !plan.hasVariables && fingerprintOfSharedSteps(plan) == m_sharedFingerprint)
        dropSharedSteps(plan);
    // Memory that is left unwritten could still hold the right answer, from the configuration before.
    for (BufferPlan& buffer : plan.buffers)
        buffer.uninitialized = false;
    CLYDE_TRY(addChecks(plan));
    return plan;
}

/// An untimed item can run ahead of the others if none before it has a say in its buffers, and if no formula needs
/// what those held at the start.
void TuneReference::chooseSharedSteps(const Plan& basis)
{
    const std::set<std::string> inFormulas = namesInFormulas(basis, true);
    const auto isInFormula = [&](std::size_t buffer) { return inFormulas.contains(basis.buffers[buffer].name); };
    const auto mustRepeat = [&basis](std::size_t step) {
        return basis.steps[step].timed || variesWithCounters(basis.steps[step]);
    };
    Footprint kept;
    std::vector<std::string> kernels;
    for (std::size_t item = 0; item < basis.sequence.group.size(); ++item) {
        const Footprint own = footprintOf(basis, basis.sequence.group[item]);
        if (own.hasUnevenLoops || std::ranges::any_of(own.steps, mustRepeat) ||
            std::ranges::any_of(own.written, isInFormula) || overlap(own.touched, kept.written) ||
            overlap(own.written, kept.touched)) {
            kept.add(basis, basis.sequence.group[item]);
            continue;
        }
        m_sharedItems.push_back(item);
        for (const std::size_t step : own.steps)
            kernels.push_back(basis.steps[step].kernel);
    }
    m_namesReached = namesReachedBy(basis.program.source, kernels);
}

std::string TuneReference::fingerprintOfSharedSteps(const Plan& plan) const
{
    const Sequence shared = itemsOf(plan, m_sharedItems);
    const Indices touched = footprintOf(plan, shared).touched;
    const bool hasFormulas =
        std::ranges::any_of(touched, [&plan](std::size_t buffer) { return !plan.buffers[buffer].formulas.empty(); });
    const std::set<std::string> inFormulas = hasFormulas ? namesInFormulas(plan, false) : std::set<std::string>();

    std::string text = fingerprintOfSequence(plan, shared);
    for (std::size_t index = 0; index < plan.buffers.size(); ++index)
        if (const BufferPlan& buffer = plan.buffers[index]; touched.contains(index) || inFormulas.contains(buffer.name))
            text += fmt::format("{} {}\n", fingerprint(buffer), checksum(buffer.contents.stored.span()));
    const std::vector<Define>& defines = plan.program.source.defines;
    const bool formulasUseDefines =
        std::ranges::any_of(defines, [&inFormulas](const Define& define) { return inFormulas.contains(define.name); });
    for (const Define& define : defines) {
        const bool matters = !m_namesReached || m_namesReached->contains(define.name) || formulasUseDefines;
        text += fmt::format("{}={}\n", define.name, matters ? define.value : "");
    }
    for (const auto& [name, value] : plan.params)
        if (inFormulas.contains(name))
            text += value.toString() + '\n';
    return text;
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

/// Scratch buffers may have another size in each configuration. With no checks, those of the last step may not.
Result<> TuneReference::addChecks(Plan& plan) const
{
    if (!m_original || launchCount(plan.sequence) == 0)
        return {};
    Footprint last;
    last.addStep(plan, positionOf(plan, launchCount(plan.sequence) - 1).step);
    for (const std::size_t index : m_original->misfitsOf(plan))
        if (plan.checks.empty() && last.written.contains(index))
            return tl::unexpected(Error{
                fmt::format("'{}' has another size or type than in the default configuration, so it cannot be "
                            "verified against that",
                            plan.buffers[index].name),
                plan.buffers[index].location, "Add [[checks]] that hold for every configuration, such as a sum."});
    for (CheckPlan& check : m_original->checksFor(plan))
        if (!m_intermediates.contains(check.buffer))
            plan.checks.push_back(std::move(check));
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
