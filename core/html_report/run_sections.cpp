#include "html_report/run_sections.h"

#include "base/overloaded.h"
#include "base/units.h"
#include "html_report/figures.h"
#include "html_report/html.h"
#include "plan/image_formats.h"
#include "plan/launches.h"

#include <fmt/ranges.h>

namespace clyde::html {
namespace {

std::string durationOf(std::uint64_t nanoseconds)
{
    return formatDuration(static_cast<double>(nanoseconds));
}

std::string expectationOf(const Plan& plan, const CheckPlan& check)
{
    return std::visit(Overloaded{[](const Array&) { return std::string("given values"); },
                                 [](const Formula& formula) { return formula.text; },
                                 [&plan](const EqualsBuffer& other) { return plan.buffers[other.buffer].name; },
                                 [](const ExpectedSum& sum) { return "a sum of " + sum.sum.toString(); },
                                 [](const Property& property) { return "that " + property.formula.text; }},
                      check.expected);
}

/// What a buffer was compared with, element by element, in the first check that it failed.
std::optional<Reference> missedBy(const Report& report, std::size_t buffer)
{
    for (std::size_t index = 0; index < report.run->checks.size(); ++index) {
        const CheckPlan& check = report.plan->checks[index];
        const CheckResult& result = report.run->checks[index];
        if (check.buffer == buffer && !result.passed && result.expected)
            if (const auto columns = findColumns(report.plan->buffers[buffer].contents.type, check.field))
                return Reference{std::make_shared<Array>(*result.expected), result.tolerance, *columns};
    }
    return std::nullopt;
}

std::string factsOf(const Array& declared, const BufferResult& result)
{
    const Statistics& all = result.statistics;
    const auto brief = [](const Number& n) {
        return n.isInteger() ? n.toString() : fmt::format("{:.6g}", n.toDouble());
    };
    return fmt::format("{}[{}] · {} · min {} · max {} · mean {:.6g} · NaN {}", declared.type.name,
                       fmt::join(declared.shape, ", "), result.changed ? "changed by the run" : "as declared",
                       brief(all.min), brief(all.max), all.mean, formatCount(all.nanCount));
}

std::string transfersOf(const RunResult& run, CommandTiming::Kind kind)
{
    std::uint64_t nanoseconds = 0;
    for (const CommandTiming& command : run.commands)
        nanoseconds += command.kind == kind ? command.end - command.start : 0;
    return durationOf(nanoseconds);
}

} // namespace

std::string checksOf(const Report& report)
{
    std::string rows;
    for (std::size_t index = 0; index < report.run->checks.size(); ++index) {
        const CheckPlan& check = report.plan->checks[index];
        const CheckResult& result = report.run->checks[index];
        std::string outcome = result.passed ? "<b class=\"good\">✓ passes</b>" : "<b class=\"bad\">✗ fails</b>";
        if (result.provesNothing())
            outcome += ", since it proves nothing";
        else if (!result.passed && !std::holds_alternative<ExpectedSum>(check.expected))
            outcome += " in " + formatCount(result.comparison.mismatchedElements, "element");
        rows += row({escaped(report.plan->buffers[check.buffer].name + (check.field.empty() ? "" : '.' + check.field)),
                     "<code>" + escaped(expectationOf(*report.plan, check)) + "</code>", outcome});
    }
    return rows.empty() ? "" : "<table>\n" + row({"Buffer", "Expected", "Outcome"}, "th") + rows + "</table>\n";
}

std::string timingsOf(const Report& report)
{
    const RunResult& run = *report.run;
    std::vector<std::size_t> timed;
    std::uint64_t total = 0;
    for (std::size_t step = 0; step < run.steps.size(); ++step)
        if (report.plan->steps[step].timed && run.steps[step].launches > 0) {
            timed.push_back(step);
            total += run.steps[step].totalNs;
        }
    if (timed.empty())
        return {};
    std::string markup = "<table>\n" + row({"Kernel", "Global", "Local", "Launches", "Time", "Share"}, "th");
    for (const std::size_t step : timed) {
        const Launch first = evaluateFirstLaunch(*report.plan, step).value_or(Launch{});
        const std::uint64_t share = run.steps[step].totalNs * 100 / std::max<std::uint64_t>(total, 1);
        markup += row({escaped(report.plan->steps[step].kernel), formatSizes(first.global),
                       first.local.empty() ? "the driver's choice" : formatSizes(first.local),
                       formatCount(run.steps[step].launches), durationOf(run.steps[step].totalNs),
                       fmt::format("<span class=\"bar\" style=\"width:{0}px\"></span> {0}%", share)});
    }
    return markup + fmt::format("</table>\n<p>Kernel time <b>{}</b>, from one run, on the device's clock. "
                                "Apart from that: uploads {}, downloads {}, build {}{}.</p>\n",
                                durationOf(total), transfersOf(run, CommandTiming::Kind::Upload),
                                transfersOf(run, CommandTiming::Kind::Download), durationOf(report.build->timeNs),
                                report.build->cached ? " (cached)" : "");
}

std::string buffersOf(const Report& report)
{
    std::string markup;
    std::size_t withFigures = 0;
    for (const bool changed : {true, false})
        for (std::size_t index = 0; index < report.run->buffers.size(); ++index) {
            const BufferPlan& buffer = report.plan->buffers[index];
            const BufferResult& result = report.run->buffers[index];
            if (result.changed != changed)
                continue;
            markup += fmt::format("<h3>{} <small>{}</small></h3>\n", escaped(buffer.name),
                                  escaped(factsOf(buffer.contents, result)));
            if (result.after && withFigures++ < mostBuffersWithFigures)
                markup +=
                    fmt::format("<div class=\"figures\">\n{}</div>\n",
                                figuresOf(buffer.name, *result.after, pixelLayoutOf(buffer).value_or(PixelLayout()),
                                          missedBy(report, index)));
        }
    return markup;
}

} // namespace clyde::html
