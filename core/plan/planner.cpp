#include "plan/planner.h"

#include "base/units.h"
#include "plan/bind_arguments.h"
#include "plan/image_kinds.h"
#include "plan/planning_context.h"
#include "plan/scope.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace clyde {
namespace {

void addTypeOf(const ParameterInfo& parameter, std::set<std::string>& names)
{
    if (parameter.kind != ParameterKind::Image && parameter.kind != ParameterKind::Sampler)
        names.insert(parameter.type);
}

/// A null pointer and a size in bytes suit any type, even one that has no layout.
bool needsLayout(const Value* argument)
{
    return argument == nullptr || (argument->find("null") == nullptr && argument->find("local_bytes") == nullptr);
}

void addTypesOfSteps(const std::vector<StepSpec>& steps, const std::vector<KernelInfo>& kernels,
                     std::set<std::string>& names)
{
    for (const StepSpec& step : steps) {
        addTypesOfSteps(step.steps, kernels, names);
        const auto kernel = std::ranges::find(kernels, step.kernel.text, &KernelInfo::name);
        for (std::size_t i = 0; kernel != kernels.end() && i < kernel->parameters.size(); ++i) {
            const ParameterInfo& parameter = kernel->parameters[i];
            if (!parameter.isPointer() || needsLayout(givenArgument(step, i, parameter.name)))
                addTypeOf(parameter, names);
        }
    }
}

void planBuffers(const Experiment& experiment, PlanningContext& context)
{
    const std::uint64_t available = context.program.device.globalMemSize;
    std::uint64_t total = 0;
    for (const BufferSpec& spec : experiment.buffers) {
        if (context.isHopeless())
            return;
        Result<BufferPlan> buffer = planBuffer(spec, context);
        if (!context.accept(buffer))
            continue;
        total += buffer->contents.byteSize();
        if (total > available) {
            context.accept<void>(failAt(buffer->location,
                                        "with '{}', the buffers take {}, but the device has {} of memory", buffer->name,
                                        formatBytes(total), formatBytes(available)));
            return;
        }
        context.plan.buffers.push_back(std::move(*buffer));
    }
}

Result<> planMetric(std::optional<double>& metric, const std::optional<Quantity>& given, const Scope& scope)
{
    if (!given)
        return {};
    metric = CLYDE_TRY(evaluate(*given, scope)).toDouble();
    if (!std::isfinite(*metric) || *metric < 0)
        return failAt(given->location, "a metric must be 0 or more, not {}", *metric);
    return {};
}

Result<> planQueue(const Experiment& experiment, PlanningContext& context)
{
    context.plan.outOfOrder = experiment.outOfOrder.has_value();
    if (experiment.outOfOrder && !context.program.device.hasOutOfOrderQueues)
        return failAt(*experiment.outOfOrder, "{} lacks out-of-order queues", context.program.device.name);
    return {};
}

/// Each stage needs the one before to be right, so that one mistake gives one error.
void planStages(const Experiment& experiment, PlanningContext& context)
{
    Plan& plan = context.plan;
    if (!context.accept(planScope(experiment, context)))
        return;
    planBuffers(experiment, context);
    if (!context.isValid)
        return;
    planSteps(experiment.steps, context);
    if (context.isValid)
        context.accept(settleImageKinds(plan, context.program));
    for (const CheckSpec& spec : experiment.checks) {
        if (context.isHopeless())
            return;
        if (Result<CheckPlan> check = planCheck(spec, context); context.accept(check))
            plan.checks.push_back(std::move(*check));
    }
    context.accept(planMetric(plan.flops, experiment.flops, plan.scope));
    context.accept(planMetric(plan.bytes, experiment.bytes, plan.scope));
    context.accept(planQueue(experiment, context));
    if (experiment.steps.empty())
        context.warn(
            {"this experiment has no steps, so it launches nothing", {experiment.path}, "Add a [[steps]] table."});
}

} // namespace

std::vector<std::string> typesNeeded(const Experiment& experiment, const std::vector<KernelInfo>& kernels)
{
    if (experiment.sources.empty())
        return {};
    std::set<std::string> names;
    for (const BufferSpec& buffer : experiment.buffers)
        names.insert(buffer.type.text);
    addTypesOfSteps(experiment.steps, kernels, names);
    // An experiment that is still to be drafted may come to use any kernel.
    if (experiment.buffers.empty() && experiment.steps.empty())
        for (const KernelInfo& kernel : kernels)
            for (const ParameterInfo& parameter : kernel.parameters)
                addTypeOf(parameter, names);
    std::erase_if(names, [](const std::string& name) { return name.empty() || name == "void" || builtinType(name); });
    return {names.begin(), names.end()};
}

Planning makePlan(const Experiment& experiment, const BuiltProgram& program, Script* script)
{
    PlanningContext context{program, {.program = program.plan, .hasVariables = program.hasVariables}, script};
    planStages(experiment, context);
    return {context.isValid ? std::optional(std::move(context.plan)) : std::nullopt, std::move(context.diagnostics)};
}

} // namespace clyde
