#include "bench/sweep.h"

#include "base/text.h"
#include "experiment/expression.h"

#include <cmath>

namespace clyde {
namespace {

Result<Number> sweepNumber(std::string_view text)
{
    const Result<Number> number =
        Expression::parse(text).and_then([](const Expression& expression) { return expression.evaluate({}); });
    if (!number || !std::isfinite(number->toDouble()))
        return fail("'{}' is not a number; a sweep is a list such as 64,100,256 or a range such as 64..4096",
                    trimmed(text));
    return *number;
}

Result<std::vector<Number>> parseSweepRange(std::string_view from, std::string_view rest)
{
    const std::size_t colon = std::min(rest.find(':'), rest.size());
    const Number first = CLYDE_TRY(sweepNumber(from));
    const Number last = CLYDE_TRY(sweepNumber(rest.substr(0, colon)));
    const std::string_view stride = colon == rest.size() ? "x2" : trimmed(rest.substr(colon + 1));
    if (!stride.starts_with('x') && !stride.starts_with('+'))
        return fail("'{}' is not a step: write x2 to multiply, or +16 to add", stride);
    const Number step = CLYDE_TRY(sweepNumber(stride.substr(1)));
    const bool adds = stride.front() == '+';
    if (last.toDouble() < first.toDouble())
        return fail("the range ends at {}, before its start at {}", last.toString(), first.toString());
    if (adds ? step.toDouble() <= 0 : step.toDouble() <= 1 || first.toDouble() <= 0)
        return fail("from {}, the step {} never grows; add instead, as in 0..100:+10", first.toString(), stride);

    // Twelve digits drop the rounding errors of reals, so that 0.1..0.3:+0.1 ends at 0.3.
    const bool isWhole = first.isInteger() && step.isInteger();
    const Expression next = *Expression::parse(adds ? "value + step" : "value * step");
    std::vector<Number> values;
    for (Result<Number> value = first; value && value->toDouble() <= last.toDouble();) {
        values.push_back(*value);
        if (values.size() > mostSweepValues)
            break;
        value = next.evaluate({{"value", *value}, {"step", step}});
        if (value && !isWhole)
            value = *Number::parse(fmt::format("{:.12g}", value->toDouble()));
    }
    return values;
}

Result<std::vector<Number>> parseSweepList(std::string_view text)
{
    std::vector<Number> values;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t comma = std::min(text.find(',', start), text.size());
        values.push_back(CLYDE_TRY(sweepNumber(text.substr(start, comma - start))));
        start = comma + 1;
    }
    return values;
}

} // namespace

Result<std::vector<Number>> parseSweepValues(std::string_view text)
{
    const std::size_t dots = text.find("..");
    std::vector<Number> values =
        CLYDE_TRY(dots == std::string_view::npos ? parseSweepList(text)
                                                 : parseSweepRange(text.substr(0, dots), text.substr(dots + 2)));
    if (values.empty())
        return fail("a sweep needs values, such as 64,100,256 or 64..4096");
    if (values.size() > mostSweepValues)
        return fail("a sweep has at most {} values, and '{}' gives more", mostSweepValues, text);
    return values;
}

} // namespace clyde
