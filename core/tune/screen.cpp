#include "tune/screen.h"

#include "base/checked.h"
#include "base/units.h"
#include "draft/local_arrays.h"
#include "plan/bind_arguments.h"
#include "plan/launch_rules.h"
#include "plan/launches.h"
#include "plan/scope.h"
#include "tune/source_use.h"
#include "workflows/imitation.h"

#include <set>

namespace clyde {
namespace {

std::uint64_t leastSizeOf(const std::string& type)
{
    const std::optional<ElementType> builtin = builtinType(type);
    return builtin ? builtin->size : 1;
}

std::vector<LocalArgument> localArgumentsOf(const StepSpec& step, const KernelInfo& kernel)
{
    std::vector<LocalArgument> arguments;
    for (std::size_t position = 0; position < kernel.parameters.size(); ++position) {
        const ParameterInfo& parameter = kernel.parameters[position];
        const Value* given = givenArgument(step, position, parameter.name);
        for (const auto& [key, size] : {std::pair("local", leastSizeOf(parameter.type)), {"local_bytes", 1}})
            if (const Value* count = given ? given->find(key) : nullptr)
                if (const Result<Quantity> quantity = toQuantity(*count))
                    arguments.push_back({quantity->expression, size});
    }
    return arguments;
}

} // namespace

Result<Screen> Screen::create(const Experiment& experiment, const Space& space, const DeviceInfo& device,
                              const std::vector<KernelInfo>& kernels, const Scope& constants)
{
    Screen screen(experiment, space, device);
    CLYDE_TRY(screen.findVarying(constants));
    for (const Quantity& constraint : experiment.tune.constraints)
        for (const std::string& name : constraint.expression.names())
            CLYDE_TRY(evaluate(Quantity{*Expression::parse(name), constraint.location}, screen.m_scope));
    for (PlacedStep& step : placeSteps(experiment, space.variant))
        screen.addStep(std::move(step), kernels);
    NameSet varying;
    for (const Varying& named : screen.m_varying)
        varying.insert(named.name);
    for (const BufferSpec& buffer : experiment.buffers)
        if (std::ranges::any_of(buffer.shape,
                                [&](const Quantity& size) { return usesAnyOf(size.expression, varying); }))
            screen.m_buffers.emplace_back(&buffer, leastSizeOf(buffer.type.text));
    screen.addRules();
    return screen;
}

/// Evaluates once all that no axis affects, and puts the rest in order.
Result<> Screen::findVarying(const Scope& constants)
{
    std::vector<Varying> waiting;
    NameSet names;
    for (std::size_t number = 0; number < m_space->axes.size(); ++number) {
        const Axis& axis = m_space->axes[number];
        if (axis.kind == Axis::Kind::LocalSize)
            continue;
        names.insert(axis.name.text);
        Varying tuned{axis.name.text, {}, number};
        for (const Choice& choice : axis.choices)
            if (choice.value)
                tuned.values.push_back(*choice.value);
        if (tuned.values.size() == axis.choices.size())
            waiting.push_back(std::move(tuned));
    }

    Experiment fixed{.params = m_experiment->params, .defines = m_experiment->defines};
    NameSet fromSource = undeclaredNames(*m_experiment);
    std::erase_if(fromSource, [&names](const std::string& name) { return names.contains(name); });
    m_fromSource = withDependents(fromSource, *m_experiment);
    m_fromPlan = withDependents(namesIn(bufferSizesUsed(*m_experiment)), *m_experiment);
    m_fromPlan.merge(countersOf(*m_experiment));
    fromSource.merge(namesIn(bufferSizesUsed(*m_experiment)));
    // Where the experiment as written does not build, the source's names have no values yet.
    std::erase_if(fromSource, [&constants](const std::string& name) { return constants.contains(name); });
    const NameSet unknown = withDependents(std::move(fromSource), *m_experiment);
    std::erase_if(fixed.params, [&unknown](const ParamSpec& spec) { return unknown.contains(spec.name.text); });
    const auto varies = [&](const Word& name, const Quantity* value) {
        if (value && usesAnyOf(value->expression, names) && names.insert(name.text).second)
            waiting.push_back({name.text, {value->expression}});
        return names.contains(name.text);
    };
    for (std::size_t removed = 1; removed > 0;) {
        removed = std::erase_if(fixed.params, [&](const ParamSpec& spec) { return varies(spec.name, &spec.value); });
        removed += std::erase_if(fixed.defines, [&](const DefineSpec& spec) {
            return varies(spec.name, std::get_if<Quantity>(&spec.value));
        });
    }
    m_scope = CLYDE_TRY(evaluateScope(fixed, m_device, constants));

    while (!waiting.empty()) {
        const auto next = std::ranges::find_if(waiting, [&names](const Varying& named) {
            return std::ranges::none_of(named.values, [&](const Expression& value) { return usesAnyOf(value, names); });
        });
        if (next == waiting.end())
            return failAt({m_experiment->path}, "'{}' depends on itself, or on a define that is text", waiting[0].name);
        names.erase(next->name);
        m_scope[next->name] = {};
        m_varying.push_back(std::move(*next));
        waiting.erase(next);
    }
    return {};
}

void Screen::keepWithinArrays(Session& session, const Report& basis, Timeout timeout)
{
    const ProgramSource& source = basis.plan->program.source;
    if (!isOneProgram() || (!mentions(source, "local") && !mentions(source, "__local")))
        return;
    Outcome<Imitation> imitation = Imitation::of(session, basis, timeout);
    const KernelBodies bodies = imitation ? imitation->readBodies(timeout) : KernelBodies();
    for (std::size_t index = 0; index < m_steps.size(); ++index) {
        if (const auto body = std::ranges::find(bodies, basis.plan->steps[index].kernel, &KernelBody::kernel);
            body != bodies.end())
            m_steps[index].body = *body;
        m_steps[index].localAsWritten = evaluateFirstLaunch(*basis.plan, index).value_or(Launch()).local;
    }
}

bool Screen::isOneProgram() const
{
    const auto varies = [this](const DefineSpec& define) {
        return std::ranges::count(m_varying, define.name.text, &Varying::name) > 0;
    };
    return std::ranges::none_of(m_experiment->defines, varies) &&
           std::ranges::count(m_space->axes, Axis::Kind::Define, &Axis::kind) == 0;
}

void Screen::addStep(PlacedStep placed, const std::vector<KernelInfo>& kernels)
{
    Step& step = m_steps.emplace_back(Step{std::move(placed)});
    for (std::size_t axis = 0; axis < m_space->axes.size(); ++axis)
        if (std::ranges::count(m_space->axes[axis].steps, step.placed.path) > 0)
            step.localAxes.push_back(axis);
    const auto kernel = std::ranges::find(kernels, step.placed.spec->kernel.text, &KernelInfo::name);
    if (kernel == kernels.end())
        return;
    step.localMemory = localArgumentsOf(*step.placed.spec, *kernel);
    if (isOneProgram())
        step.kernel = {.maxWorkGroupSize = kernel->maxWorkGroupSize, .localMemSize = kernel->localMemSize};
}

void Screen::addRules()
{
    const auto expressionsOf = [](const std::vector<Quantity>& sizes, std::vector<Expression> list = {}) {
        std::ranges::transform(sizes, std::back_inserter(list), &Quantity::expression);
        return list;
    };
    for (std::size_t number = 0; number < m_varying.size(); ++number) {
        const Varying& named = m_varying[number];
        addRule(Rule::Kind::Varying, number, named.values,
                named.axis ? std::vector{*named.axis} : std::vector<std::size_t>());
    }
    const std::vector<Quantity>& constraints = m_experiment->tune.constraints;
    for (std::size_t number = 0; number < constraints.size(); ++number)
        addRule(Rule::Kind::Constraint, number, {constraints[number].expression});
    for (std::size_t number = 0; number < m_steps.size(); ++number) {
        const Step& step = m_steps[number];
        std::vector<Expression> used =
            expressionsOf(step.placed.spec->global, expressionsOf(step.placed.spec->local, step.placed.repeats));
        std::ranges::transform(step.localMemory, std::back_inserter(used), &LocalArgument::count);
        addRule(Rule::Kind::Step, number, used, step.localAxes);
    }
    for (std::size_t number = 0; number < m_buffers.size(); ++number)
        addRule(Rule::Kind::Buffer, number, expressionsOf(m_buffers[number].first->shape));
}

void Screen::addRule(Rule::Kind kind, std::size_t tuned, const std::vector<Expression>& used,
                     std::vector<std::size_t> axes)
{
    constexpr std::uint64_t mostFindings = 1 << 16;
    // Only its own plan shows what the counters and the sizes of buffers are in a configuration.
    if (kind == Rule::Kind::Step || kind == Rule::Kind::Buffer)
        if (std::ranges::any_of(used, [this](const Expression& value) { return usesAnyOf(value, m_fromPlan); }))
            return;
    // Only its own build shows what the source's names are in a configuration.
    if ((kind == Rule::Kind::Step || kind == Rule::Kind::Buffer) && !isOneProgram() &&
        std::ranges::any_of(used, [this](const Expression& value) { return usesAnyOf(value, m_fromSource); }))
        return;
    // The first rules are those of the varying names, in order.
    for (std::size_t number = 0; number < std::min(m_varying.size(), m_rules.size()); ++number)
        if (std::ranges::any_of(used, [&](const Expression& value) { return value.uses(m_varying[number].name); }))
            std::ranges::copy(m_rules[number].axes, std::back_inserter(axes));
    std::ranges::sort(axes);
    axes.erase(std::unique(axes.begin(), axes.end()), axes.end());
    std::uint64_t combinations = 1;
    for (const std::size_t axis : axes)
        combinations *= m_space->grid.extent(axis);
    m_rules.push_back(
        {kind, tuned, std::move(axes), std::vector<Finding>(combinations <= mostFindings ? combinations : 0)});
}

bool Screen::allows(ConfigIndex index)
{
    if (m_mistake)
        return false;
    const Rule* faulty = nullptr;
    for (Rule& rule : m_rules) {
        if (faulty && rule.kind != Rule::Kind::Constraint)
            break;
        const Finding finding = findingOf(rule, index);
        if (finding == Finding::Fails)
            return false;
        if (finding == Finding::HasNoValue && !faulty)
            faulty = &rule;
    }
    if (!faulty)
        return true;
    m_mistake = apply(*faulty, index, true).error();
    m_mistake->message = fmt::format("for {}: {}", m_space->describe(index), m_mistake->message);
    m_mistake->help = "Another constraint can exclude such configurations, wherever it stands in the list.";
    return false;
}

Error Screen::objection(ConfigIndex index)
{
    const Rule& broken =
        *std::ranges::find_if(m_rules, [&](Rule& rule) { return findingOf(rule, index) == Finding::Fails; });
    const Result<bool> outcome = apply(broken, index, true);
    if (!outcome)
        return outcome.error();
    const Quantity& constraint = m_experiment->tune.constraints[broken.tuned];
    return {fmt::format("'{}' does not hold", constraint.expression.text()), constraint.location};
}

Screen::Finding Screen::findingOf(Rule& rule, ConfigIndex index)
{
    Finding unkept = Finding::Unknown;
    std::uint64_t combination = 0;
    for (const std::size_t axis : rule.axes)
        combination = combination * m_space->grid.extent(axis) + m_space->grid.choice(index, axis);
    Finding& finding = rule.findings.empty() ? unkept : rule.findings[combination];
    if (finding == Finding::Unknown) {
        const Result<bool> holds = apply(rule, index, false);
        finding = holds.value_or(false)                           ? Finding::Holds
                  : !holds && rule.kind == Rule::Kind::Constraint ? Finding::HasNoValue
                                                                  : Finding::Fails;
    }
    return finding;
}

/// The rules before this one hold, or are constraints. Only a constraint gives false; the others say what is wrong.
Result<bool> Screen::apply(const Rule& rule, ConfigIndex index, bool explains)
{
    if (!m_bound || m_bound->first != index)
        m_bound = {index, 0};
    const std::size_t needed = rule.kind == Rule::Kind::Varying ? rule.tuned + 1 : m_varying.size();
    for (std::size_t& bound = m_bound->second; bound < needed; ++bound) {
        const Varying& named = m_varying[bound];
        m_scope[named.name] =
            CLYDE_TRY(named.values[named.axis ? m_space->grid.choice(index, *named.axis) : 0].evaluate(m_scope));
    }
    if (rule.kind == Rule::Kind::Constraint)
        return CLYDE_TRY(evaluate(m_experiment->tune.constraints[rule.tuned], m_scope)).toDouble() != 0;
    if (rule.kind == Rule::Kind::Step) {
        Step& step = m_steps[rule.tuned];
        CLYDE_TRY(locatedAt(step.placed.spec->location, judgeStep(index, step, explains)));
    } else if (rule.kind == Rule::Kind::Buffer) {
        const auto& [buffer, elementSize] = m_buffers[rule.tuned];
        CLYDE_TRY(locatedAt(buffer->name.location, judgeBuffer(*buffer, elementSize)));
    }
    return true;
}

Result<> Screen::judgeStep(ConfigIndex index, Step& step, bool explains) const
{
    const Counters first;
    for (const Expression& repeat : step.placed.repeats)
        if (CLYDE_TRY(evaluateCount(repeat, m_scope, "'repeat'", 0, &first)) == 0)
            return {};
    LaunchSizes sizes;
    CLYDE_TRY(evaluateSizes(step.placed.spec->global, sizes.global));
    CLYDE_TRY(evaluateSizes(step.placed.spec->local, sizes.local));
    for (const std::size_t axis : step.localAxes) {
        sizes.local.resize(sizes.global.size());
        sizes.local[m_space->axes[axis].dimension] =
            CLYDE_TRY(evaluateCount(*m_space->choice(index, axis).value, m_scope, "a size", 1));
    }
    // For a size that the kernel requires, no time goes into finding others to suggest.
    step.kernel.requiredLocalSize = explains ? Sizes() : sizes.local;
    if (std::optional<BrokenRule> broken = findBrokenRule(sizes, step.kernel, m_device))
        return tl::unexpected(Error{std::move(broken->message)});

    if (!step.body.localSubscripts.empty() && overrunsLocalArrays(step.body, sizes.local, step.localAsWritten))
        return fail("a local size of {} overruns the kernel's local arrays", formatSizes(sizes.local));
    Int128 bytes = step.kernel.localMemSize;
    for (const auto& [count, elementSize] : step.localMemory)
        bytes += Int128(CLYDE_TRY(evaluateCount(count, m_scope, "a size of local memory", 1, &first))) * elementSize;
    if (bytes > m_device.localMemSize)
        return fail("this launch needs {} bytes of local memory, but the device has {}", bytes, m_device.localMemSize);
    return {};
}

Result<> Screen::judgeBuffer(const BufferSpec& buffer, std::uint64_t elementSize) const
{
    Sizes shape;
    CLYDE_TRY(evaluateSizes(buffer.shape, shape));
    if (checkedProduct(shape, elementSize).value_or(UINT64_MAX) > m_device.maxAllocSize)
        return fail("'{}' exceeds the device's limit of {}", buffer.name.text, formatBytes(m_device.maxAllocSize));
    return {};
}

Result<> Screen::evaluateSizes(const std::vector<Quantity>& given, Sizes& sizes) const
{
    const Counters first;
    sizes.reserve(given.size());
    for (const Quantity& size : given)
        sizes.push_back(CLYDE_TRY(evaluateCount(size.expression, m_scope, "a size", 1, &first)));
    return {};
}

} // namespace clyde
