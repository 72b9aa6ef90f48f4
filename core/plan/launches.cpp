#include "plan/launches.h"

#include "plan/scope.h"

#include <algorithm>
#include <numeric>

namespace clyde {
namespace {

/// For each name, the name whose memory it takes.
using Renaming = std::vector<std::size_t>;

std::uint64_t launchesPerPass(const Sequence& sequence)
{
    std::uint64_t count = sequence.step ? 1 : 0;
    for (const Sequence& part : sequence.group)
        count += launchCount(part);
    return count;
}

Renaming unchangedNames(std::size_t count)
{
    Renaming names(count);
    std::iota(names.begin(), names.end(), 0);
    return names;
}

void rename(Renaming& names, Renaming by)
{
    for (std::size_t& name : by)
        name = names[name];
    names = std::move(by);
}

bool hasSwap(const Sequence& sequence)
{
    return !sequence.swap.empty() || std::ranges::any_of(sequence.group, hasSwap);
}

/// Applies the swaps of whole passes, by repeated squaring.
void applyPasses(Renaming& names, const Sequence& sequence, std::uint64_t passes)
{
    if (passes == 0 || !hasSwap(sequence))
        return;
    Renaming pass = unchangedNames(names.size());
    for (const Sequence& part : sequence.group)
        applyPasses(pass, part, part.repeat);
    if (!sequence.swap.empty())
        std::swap(pass[sequence.swap[0]], pass[sequence.swap[1]]);
    for (; passes > 0; passes /= 2) {
        if (passes % 2 == 1)
            rename(names, pass);
        rename(pass, pass);
    }
}

/// Descends to launch `number`, telling `passed` of the whole passes of each sequence that come before it.
template <typename Passed>
LaunchPosition descendTo(const Sequence& top, std::uint64_t number, Passed passed)
{
    LaunchPosition position;
    for (std::span<const Sequence> rest(&top, 1); !rest.empty();) {
        const Sequence& sequence = rest.front();
        const std::uint64_t perPass = launchesPerPass(sequence);
        if (number >= perPass * sequence.repeat) {
            passed(sequence, sequence.repeat);
            number -= perPass * sequence.repeat;
            rest = rest.subspan(1);
            continue;
        }
        const std::uint64_t pass = number / perPass;
        passed(sequence, pass);
        number %= perPass;
        position.step = sequence.step.value_or(0);
        position.isFirstPass &= pass == 0;
        if (sequence.setsIteration || sequence.repeat > 1)
            position.iteration = pass;
        rest = sequence.group;
    }
    return position;
}

Result<Sizes> evaluateSizes(const std::vector<Expression>& expressions, const Scope& scope, std::uint64_t iteration)
{
    Sizes sizes;
    for (const Expression& expression : expressions)
        sizes.push_back(CLYDE_TRY(evaluateCount(expression, scope, "a size", 0, iteration)));
    return sizes;
}

Result<> fixArgument(Argument& argument, const Scope& scope, std::uint64_t iteration)
{
    if (auto* local = std::get_if<LocalArgument>(&argument); local && local->count.uses("iteration"))
        local->count = Number(CLYDE_TRY(evaluateCount(local->count, scope, "a local size", 1, iteration)));
    if (auto* value = std::get_if<ValueArgument>(&argument)) {
        for (const VaryingColumn& varying : value->varying) {
            const Number number = CLYDE_TRY(varying.value.evaluate(scope, iteration));
            CLYDE_TRY(storeScalar(varying.column.scalar, number,
                                  reinterpret_cast<std::byte*>(value->bytes.data() + varying.column.offset)));
        }
        value->varying.clear();
    }
    return {};
}

Result<Launch> evaluateStep(const KernelStep& step, const Scope& scope, std::uint64_t iteration)
{
    Launch launch;
    launch.global = CLYDE_TRY(evaluateSizes(step.global, scope, iteration));
    launch.local = CLYDE_TRY(evaluateSizes(step.local, scope, iteration));
    launch.offset = CLYDE_TRY(evaluateSizes(step.offset, scope, iteration));
    launch.arguments = step.arguments;
    for (Argument& argument : launch.arguments)
        CLYDE_TRY(fixArgument(argument, scope, iteration));
    return launch;
}

} // namespace

std::uint64_t launchCount(const Sequence& sequence)
{
    return launchesPerPass(sequence) * sequence.repeat;
}

LaunchPosition positionOf(const Plan& plan, std::uint64_t number)
{
    return descendTo(plan.sequence, number, [](const Sequence&, std::uint64_t) {});
}

std::vector<std::size_t> namesAfter(const Plan& plan, std::uint64_t launches)
{
    Renaming names = unchangedNames(plan.buffers.size());
    descendTo(plan.sequence, launches,
              [&](const Sequence& sequence, std::uint64_t passes) { applyPasses(names, sequence, passes); });
    return names;
}

Result<Launch> evaluateLaunch(const Plan& plan, std::size_t step, std::uint64_t iteration)
{
    Result<Launch> launch = locatedAt(plan.steps[step].location, evaluateStep(plan.steps[step], plan.scope, iteration));
    if (!launch)
        launch.error().message += fmt::format(" (in iteration {})", iteration);
    for (const DriverChoice& choice : plan.steps[step].driverChoices)
        if (launch && launch->global == choice.global)
            launch->local = choice.local;
    return launch;
}

bool sizesVaryWithIteration(const KernelStep& step)
{
    const auto varies = [](const Expression& expression) { return expression.uses("iteration"); };
    return std::ranges::any_of(step.global, varies) || std::ranges::any_of(step.local, varies) ||
           std::ranges::any_of(step.offset, varies) ||
           std::ranges::any_of(step.arguments, [&](const Argument& argument) {
               const auto* local = std::get_if<LocalArgument>(&argument);
               return local != nullptr && varies(local->count);
           });
}

Sizes typicalLocalSize(const Sizes& global)
{
    const std::uint64_t side = global.size() == 1 ? 64 : global.size() == 2 ? 8 : 4;
    Sizes local;
    for (const std::uint64_t size : global) {
        local.push_back(side);
        while (size % local.back() != 0)
            --local.back();
    }
    return local;
}

bool variesWithIteration(const KernelStep& step)
{
    return sizesVaryWithIteration(step) || std::ranges::any_of(step.arguments, [](const Argument& argument) {
               const auto* value = std::get_if<ValueArgument>(&argument);
               return value != nullptr && !value->varying.empty();
           });
}

} // namespace clyde
