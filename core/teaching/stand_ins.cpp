#include "teaching/stand_ins.h"

#include "diagnostics/functions.h"

#include <algorithm>
#include <functional>

namespace clyde {
namespace {

constexpr const char* idleKernel = "\nkernel void clyde_stand_in(void) {}\n";

bool launches(const std::vector<StepSpec>& steps, std::string_view kernel, bool timed)
{
    return std::ranges::any_of(steps, [&](const StepSpec& step) {
        return (step.kernel.text == kernel && step.timed == timed) || launches(step.steps, kernel, timed);
    });
}

std::string withBodiesEmptied(const std::string& text, const std::function<bool(std::string_view)>& isEmptied)
{
    const std::vector<Token> tokens = tokenize(text);
    std::string emptied;
    std::size_t copied = 0;
    for (const Function& function : findFunctions(tokens)) {
        if (function.body.empty() || !isEmptied(function.name->text))
            continue;
        emptied.append(text, copied, function.body.front().offset - copied).append("{}");
        copied = function.body.back().offset + function.body.back().text.size();
    }
    return emptied.append(text, copied);
}

} // namespace

std::vector<StandIn> standInsFor(const std::string& starter, const Experiment& experiment)
{
    // A reference kernel may call any function, so only the kernels that are the student's own lose their bodies.
    if (std::ranges::count(experiment.checks, CheckSpec::Kind::Equals, &CheckSpec::kind) > 0)
        return {{withBodiesEmptied(starter, [&steps = experiment.steps](std::string_view name) {
            return launches(steps, name, true) && !launches(steps, name, false);
        })}};
    const std::string declarations = withBodiesEmptied(starter, [](std::string_view) { return true; });
    if (!experiment.goals.budgets.empty())
        return {{declarations}};
    return {{declarations}, {declarations + idleKernel, false}, {idleKernel, false}};
}

} // namespace clyde
