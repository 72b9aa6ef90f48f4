#include "base/units.h"
#include "experiment/suggestion.h"
#include "plan/bind_arguments.h"
#include "plan/certain_overrun.h"
#include "plan/launch_rules.h"
#include "plan/launches.h"
#include "plan/scope.h"
#include "system/parallel.h"

#include <algorithm>
#include <atomic>

namespace clyde {
namespace {

constexpr std::uint64_t maxLaunches = 1'000'000'000'000'000'000;
constexpr std::uint64_t maxIterationsOfVaryingSizes = 10'000'000;
constexpr std::uint64_t maxCharactersEvaluated = 200 * maxIterationsOfVaryingSizes;

/// What a step takes from the groups around it.
struct Surroundings {
    LoopNest loops;
    bool timed = true;
};

std::vector<Expression> expressionsOf(const std::vector<Quantity>& quantities)
{
    std::vector<Expression> expressions(quantities.size());
    std::ranges::transform(quantities, expressions.begin(), &Quantity::expression);
    return expressions;
}

/// With those of local memory.
std::vector<Expression> allSizesOf(const KernelStep& step)
{
    std::vector<Expression> all;
    for (const auto* sizes : {&step.global, &step.local, &step.offset})
        all.insert(all.end(), sizes->begin(), sizes->end());
    for (const Argument& argument : step.arguments)
        if (const auto* local = std::get_if<LocalArgument>(&argument))
            all.push_back(local->count);
    return all;
}

/// A measure of the work of validating one launch.
std::uint64_t charactersOfSizes(const KernelStep& step)
{
    std::uint64_t characters = 20;
    for (const Expression& size : allSizesOf(step))
        characters += size.text().size();
    return characters;
}

Result<> affordValidation(const KernelStep& step, std::uint64_t iterations, PlanningContext& context)
{
    if (iterations > maxIterationsOfVaryingSizes)
        return failAt(step.location, "a step whose sizes use a counter may repeat {} times, not {}",
                      formatCount(maxIterationsOfVaryingSizes), formatCount(iterations));
    context.charactersEvaluated += iterations * charactersOfSizes(step);
    if (context.charactersEvaluated > maxCharactersEvaluated)
        return failAt(step.location, "the sizes that use counters exceed the limit of {} characters over all passes",
                      formatCount(maxCharactersEvaluated));
    return {};
}

/// Holds each launch of one step to the rules.
class LaunchValidator {
public:
    LaunchValidator(const StepSpec& spec, const KernelInfo& kernel, const BoundArguments& bound,
                    const PlanningContext& context)
        : m_spec(spec), m_kernel(kernel), m_bound(bound), m_scope(context.plan.scope), m_device(context.program.device)
    {
    }

    Result<LaunchSizes> validate(const Counters& counters) const
    {
        LaunchSizes sizes;
        sizes.global = CLYDE_TRY(sizesOf(m_spec.global, "a global size", counters));
        sizes.local = CLYDE_TRY(sizesOf(m_spec.local, "a local size", counters));
        sizes.offset = CLYDE_TRY(sizesOf(m_spec.offset, "an offset", counters));
        if (const auto broken = findBrokenRule(sizes, m_kernel, m_device))
            return tl::unexpected(Error{broken->message, locate(*broken), broken->help});
        CLYDE_TRY(checkLocalArguments(counters));
        return sizes;
    }

    /// The error is that of the first pass that has one.
    Result<> validateAll(const LoopNest& loops) const
    {
        std::atomic<std::uint64_t> firstBad = loops.passes();
        forEachChunk(loops.passes(), 1 << 14, [&](std::uint64_t first, std::uint64_t count) {
            for (std::uint64_t i = first; i < first + count && i < firstBad; ++i)
                if (!validate(loops.countersAt(i)))
                    for (std::uint64_t known = firstBad; i < known && !firstBad.compare_exchange_weak(known, i);) {
                    }
        });
        if (firstBad == loops.passes())
            return {};
        const Counters counters = loops.countersAt(firstBad);
        return tl::unexpected(inPass(counters, validate(counters)).error());
    }

private:
    Result<Sizes> sizesOf(const std::vector<Quantity>& given, std::string_view what, const Counters& counters) const
    {
        Sizes sizes;
        for (const Quantity& size : given)
            sizes.push_back(
                CLYDE_TRY(locatedAt(size.location, evaluateCount(size.expression, m_scope, what, 0, &counters))));
        return sizes;
    }

    const SourceLocation& locate(const BrokenRule& broken) const
    {
        if (broken.part == BrokenRule::Part::Offset)
            return m_spec.offset[broken.axis].location;
        const bool isLocal = broken.part == BrokenRule::Part::Local && !m_spec.local.empty();
        return (isLocal ? m_spec.local : m_spec.global)[broken.axis].location;
    }

    Result<> checkLocalArguments(const Counters& counters) const
    {
        std::uint64_t used = m_kernel.localMemSize;
        if (used > m_device.localMemSize)
            return failAt(m_spec.kernel.location,
                          "kernel '{}' declares {} bytes of local memory, but the device has {}", m_kernel.name, used,
                          m_device.localMemSize);
        for (std::size_t i = 0; i < m_bound.arguments.size(); ++i) {
            const auto* local = std::get_if<LocalArgument>(&m_bound.arguments[i]);
            if (local == nullptr || local->elementSize == 0)
                continue;
            const std::uint64_t count = CLYDE_TRY(locatedAt(
                m_bound.locations[i], evaluateCount(local->count, m_scope, "a size of local memory", 1, &counters)));
            const std::uint64_t most = (m_device.localMemSize - used) / local->elementSize;
            if (count > most)
                return tl::unexpected(
                    Error{fmt::format("this launch needs {} bytes of local memory, but the device has {} ({})",
                                      used + Int128(count) * local->elementSize, m_device.localMemSize,
                                      formatBytes(m_device.localMemSize)),
                          m_bound.locations[i],
                          fmt::format("There is room here for {}.",
                                      formatCount(most, local->elementSize > 1 ? "element" : "byte"))});
            used += count * local->elementSize;
        }
        return {};
    }

    const StepSpec& m_spec;
    const KernelInfo& m_kernel;
    const BoundArguments& m_bound;
    const Scope& m_scope;
    const DeviceInfo& m_device;
};

void reportCertainOverruns(const KernelStep& step, const KernelInfo& kernel, const LaunchSizes& sizes,
                           PlanningContext& context)
{
    for (std::size_t i = 0; i < step.arguments.size(); ++i) {
        const auto* bound = std::get_if<BufferArgument>(&step.arguments[i]);
        if (bound == nullptr || !kernel.parameters[i].isPointer())
            continue;
        const BufferPlan& buffer = context.plan.buffers[bound->buffer];
        const Result<ElementType> pointee = context.findType({kernel.parameters[i].type});
        if (!pointee || pointee->size <= buffer.contents.type.size)
            continue;
        const Reinterpretation use{kernel.name, kernel.parameters[i].name, *pointee, buffer};
        if (auto overrun = findCertainOverrun(context.program.plan.source, use, sizes))
            context.diagnostics.push_back(toDiagnostic(std::move(*overrun)));
    }
}

Result<> planLaunch(const StepSpec& spec, const Surroundings& around, PlanningContext& context)
{
    const std::vector<KernelInfo>& kernels = context.program.kernels;
    const auto kernel = std::ranges::find(kernels, spec.kernel.text, &KernelInfo::name);
    if (kernel == kernels.end())
        return unknownName("kernel", spec.kernel.text, namesOf(kernels, &KernelInfo::name), spec.kernel.location);
    const std::optional<BoundArguments> bound = bindArguments(spec, *kernel, around.loops, context);
    const BoundArguments arguments = bound.value_or(BoundArguments());
    KernelStep step{kernel->name,
                    spec.kernel.location,
                    expressionsOf(spec.global),
                    expressionsOf(spec.local),
                    expressionsOf(spec.offset),
                    arguments.arguments,
                    around.timed,
                    {},
                    around.loops.countersAt(0)};
    if (spec.local.empty())
        for (const std::uint64_t size : requiredLocalSize(*kernel, spec.global.size()))
            step.local.emplace_back(size);

    const LaunchValidator validator(spec, *kernel, arguments, context);
    if (sizesVaryWithCounters(step)) {
        std::vector<Sequence> storage;
        const LoopNest loops = around.loops.reducedFor(allSizesOf(step), storage);
        CLYDE_TRY(affordValidation(step, loops.passes(), context));
        CLYDE_TRY(validator.validateAll(loops));
    }
    if (around.loops.passes() > 0)
        reportCertainOverruns(step, *kernel, CLYDE_TRY(validator.validate(step.firstCounters)), context);
    context.plan.steps.push_back(std::move(step));
    return {};
}

Result<std::vector<std::size_t>> planSwap(const std::vector<Word>& names, const PlanningContext& context)
{
    std::vector<std::size_t> indices;
    indices.reserve(names.size());
    for (const Word& name : names)
        indices.push_back(CLYDE_TRY(context.findBuffer(name)));
    if (indices.empty())
        return indices;
    const BufferPlan& a = context.plan.buffers[indices[0]];
    const BufferPlan& b = context.plan.buffers[indices[1]];
    const auto formatOf = [](const BufferPlan& buffer) { return buffer.image ? buffer.image->description : ""; };
    if (!haveSameLayout(a.contents.type, b.contents.type) || a.contents.shape != b.contents.shape ||
        formatOf(a) != formatOf(b))
        return failAt(names[1].location, "cannot swap '{}', which is {}, with '{}', which is {}", a.name,
                      describeBuffer(a), b.name, describeBuffer(b));
    if (a.access != b.access)
        return failAt(names[1].location, "cannot swap '{}' with '{}': their 'access' differs", a.name, b.name);
    return indices;
}

Result<> checkCounterName(const Word& name, const Counters& outer, const PlanningContext& context)
{
    const char* rival = outer.find(name.text)                    ? "the counter of a loop around this one"
                        : context.plan.scope.contains(name.text) ? "a param or a define"
                        : context.findBuffer(name)               ? "a buffer"
                                                                 : nullptr;
    if (name.text == "iteration" || name.text == "inf" || name.text == "nan")
        return failAt(name.location, "'{}' has its own meaning in expressions: choose another name", name.text);
    if (rival != nullptr)
        return failAt(name.location, "'{}' is already {}: choose another name", name.text, rival);
    return {};
}

Result<> planLoop(Sequence& sequence, const StepSpec& spec, const LoopNest& around, const PlanningContext& context)
{
    const Scope& scope = context.plan.scope;
    const Counters outer = around.countersAt(0);
    sequence.setsIteration = spec.repeat.has_value();
    sequence.counter = spec.counter.value_or(Word()).text;
    sequence.swap = CLYDE_TRY(planSwap(spec.swap, context));
    if (!spec.repeat)
        return {};
    if (spec.counter)
        CLYDE_TRY(checkCounterName(*spec.counter, outer, context));
    if (spec.until)
        sequence.until = CLYDE_TRY(planCondition(*spec.until, context.program.device));
    if (outer.areUsedBy(spec.repeat->expression))
        sequence.varyingRepeat = spec.repeat->expression;
    sequence.repeat = sequence.varyingRepeat ? 0 : CLYDE_TRY(evaluateCount(*spec.repeat, scope, "'repeat'", 0));
    Result<> counted = countPasses(sequence, around, scope);
    if (!counted)
        sequence.passEnds.clear();
    return locatedAt(spec.repeat->location, std::move(counted));
}

/// Adds the steps to `owner`'s group, and their launches to `launches`.
void planGroup(Sequence& owner, const std::vector<StepSpec>& steps, const Surroundings& outside, Int128& launches,
               PlanningContext& context)
{
    for (const StepSpec& spec : steps) {
        if (context.isHopeless() || launches > maxLaunches)
            return;
        Sequence& sequence = owner.group.emplace_back();
        context.accept(planLoop(sequence, spec, outside.loops, context));
        const Surroundings around{outside.loops.within(sequence), outside.timed && spec.timed};
        if (!spec.steps.empty()) {
            planGroup(sequence, spec.steps, around, launches, context);
            continue;
        }
        sequence.step = context.plan.steps.size();
        context.accept(planLaunch(spec, around, context));
        if ((launches += around.loops.passes()) > maxLaunches)
            context.accept<void>(failAt(spec.repeat ? spec.repeat->location : spec.location,
                                        "this brings the run to more than the limit of 10^18 launches"));
    }
}

} // namespace

void planSteps(const std::vector<StepSpec>& steps, PlanningContext& context)
{
    Int128 launches = 0;
    planGroup(context.plan.sequence, steps, {LoopNest(context.plan.sequence)}, launches, context);
}

} // namespace clyde
