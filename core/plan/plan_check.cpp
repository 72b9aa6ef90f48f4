#include "plan/check_sources.h"
#include "plan/data_cache.h"
#include "plan/element_values.h"
#include "plan/image_formats.h"
#include "plan/planning_context.h"
#include "plan/scope.h"

namespace clyde {
namespace {

Result<double> evaluateBound(const std::optional<Quantity>& bound, const Scope& scope)
{
    if (!bound)
        return 0;
    const Number value = CLYDE_TRY(evaluate(*bound, scope));
    if (value.toDouble() >= 0)
        return value.toDouble();
    return failAt(bound->location, "a tolerance must be 0 or more, not {}", value.toString());
}

Result<Tolerance> planTolerance(const CheckSpec& spec, const Scope& scope)
{
    Tolerance tolerance;
    tolerance.absolute = CLYDE_TRY(evaluateBound(spec.absolute, scope));
    tolerance.relative = CLYDE_TRY(evaluateBound(spec.relative, scope));
    tolerance.ulps = CLYDE_TRY(evaluateCount(spec.ulps.value_or(Quantity()), scope, "'ulp'", 0));
    return tolerance;
}

Result<EqualsBuffer> planEquals(std::size_t checked, const Value& name, const PlanningContext& context)
{
    const std::size_t other = CLYDE_TRY(context.findBuffer({name.text, name.location}));
    const BufferPlan& a = context.plan.buffers[checked];
    const BufferPlan& b = context.plan.buffers[other];
    if (other == checked)
        return failAt(name.location, "this compares '{}' with itself, which checks nothing", a.name);
    if (a.contents.count() != b.contents.count() ||
        columnsOf(a.contents.type).size() != columnsOf(b.contents.type).size())
        return failAt(name.location, "cannot compare '{}', which is {}, with '{}', which is {}", a.name,
                      describeBuffer(a), b.name, describeBuffer(b));
    return EqualsBuffer{other};
}

} // namespace

Result<CheckPlan> planCheck(const CheckSpec& spec, const PlanningContext& context)
{
    const Scope& scope = context.plan.scope;
    const std::size_t buffer = CLYDE_TRY(context.findBuffer(spec.buffer));
    const Array& contents = context.plan.buffers[buffer].contents;
    ElementValues values(contents.type, scope);
    CLYDE_TRY(values.rangeOf(spec.field));

    CheckPlan check{buffer, spec.expected.location, spec.field.text};
    if (spec.absolute || spec.relative || spec.ulps)
        check.tolerance = CLYDE_TRY(planTolerance(spec, scope));
    for (const Word& name : spec.mayChange)
        check.mayChange.push_back(CLYDE_TRY(context.findBuffer(name)));
    const DataRequest request{contents.type, contents.shape, pixelLayoutOf(context.plan.buffers[buffer]),
                              spec.buffer.text};
    switch (spec.kind) {
    case CheckSpec::Kind::Values:
        check.expected = CLYDE_TRY(values.readList(spec.expected, contents.shape, spec.field));
        break;
    case CheckSpec::Kind::File:
        check.expected = CLYDE_TRY(readDataFileCached(spec.expected, request));
        break;
    case CheckSpec::Kind::Script: {
        const ScriptArrays expected = CLYDE_TRY(CLYDE_TRY(context.findScript(check.location))->expected(context.plan));
        check.expected = CLYDE_TRY(readScriptArray(expected, "expected", request, check.location));
        check.isComputed = true;
        break;
    }
    case CheckSpec::Kind::Holds:
        check.expected =
            Property{CLYDE_TRY(planCondition({spec.expected.text, spec.expected.location}, context.program.device))};
        break;
    case CheckSpec::Kind::Formula:
        check.expected = CLYDE_TRY(planFormula(spec.expected, spec.field, contents.type, context.program.device));
        break;
    case CheckSpec::Kind::Equals:
        check.expected = CLYDE_TRY(planEquals(buffer, spec.expected, context));
        break;
    case CheckSpec::Kind::Sum:
        check.expected = ExpectedSum{CLYDE_TRY(evaluate(spec.expected, scope))};
        break;
    }
    if (context.isValid)
        classifyCheck(check, context.plan);
    return check;
}

} // namespace clyde
