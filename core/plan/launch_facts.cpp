#include "plan/launch_facts.h"

#include "base/overloaded.h"
#include "data/cell_text.h"
#include "plan/buffer_use.h"
#include "plan/launches.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

std::string describeBytes(const ValueArgument& value, const ParameterInfo& parameter, const TypeTable& types)
{
    constexpr std::size_t mostShown = 16;
    const auto own = types.find(parameter.type);
    const std::optional<ElementType> type = own != types.end() ? own->second : builtinType(parameter.type);
    if (!type || type->size != value.bytes.size())
        return {};
    std::vector<std::string> scalars;
    for (const Column& column : columnsOf(*type))
        if (scalars.size() <= mostShown)
            scalars.push_back(
                scalars.size() == mostShown
                    ? "…"
                    : formatCell(column.scalar, &std::as_bytes(std::span(value.bytes))[column.offset], false));
    return scalars.size() == 1 ? scalars.front() : fmt::format("({})", fmt::join(scalars, ", "));
}

} // namespace

std::string LaunchFacts::describe() const
{
    std::string text;
    for (const auto& [name, value] : arguments)
        text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", name, value);
    return counters ? counters->describe() + (text.empty() ? "" : ": ") + text : text;
}

LaunchFacts factsOfLaunch(const Report& report, std::uint64_t number)
{
    const Plan& plan = *report.plan;
    const LaunchPosition position = positionOf(plan, number);
    const KernelInfo& kernel =
        *std::ranges::find(report.program->kernels, plan.steps[position.step].kernel, &KernelInfo::name);
    LaunchFacts facts;
    if (LoopNest::ofStep(plan.sequence, position.step)->passes() > 1)
        facts.counters = position.counters;
    const Launch launch = evaluateLaunch(plan, position.step, position.counters).value_or(Launch());
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const ParameterInfo& parameter = kernel.parameters[index];
        const auto describe = Overloaded{
            [&](const ValueArgument& value) { return describeBytes(value, parameter, report.program->types); },
            [](const LocalArgument& local) { return fmt::format("local[{}]", local.count.text()); },
            [&](const BufferArgument& bound) {
                return swapPartnersOf(plan, bound.buffer).size() > 1
                           ? plan.buffers[namesAfter(plan, number)[bound.buffer]].name
                           : std::string();
            },
            [](const auto&) { return std::string(); },
        };
        if (std::string text = std::visit(describe, launch.arguments[index]); !text.empty())
            facts.arguments.emplace_back(parameter.name.empty() ? fmt::format("#{}", index + 1) : parameter.name,
                                         std::move(text));
    }
    return facts;
}

} // namespace clyde
