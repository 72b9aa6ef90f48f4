#include "export/host_writer.h"

#include <fmt/ranges.h>

namespace clyde::host {
namespace {

std::string toleranceOf(Writer& writer, const CheckSpec& spec, const Tolerance& tolerance)
{
    const auto bound = [&](const std::optional<Quantity>& given, double value) {
        return writer.translator.real(given ? given->expression : Expression(value == 0 ? Number(0) : Number(value)));
    };
    const std::string absolute = bound(spec.absolute, tolerance.absolute);
    std::string text = writer.body.format({", /*absolute*/ {}, /*relative*/ {}", ", absolute={}, relative={}"},
                                          absolute, bound(spec.relative, tolerance.relative));
    if (spec.ulps)
        text += writer.body.format({", /*ulps*/ {}", ", ulps={}"}, writer.translator.whole(spec.ulps->expression));
    return text;
}

void writeSum(Writer& writer, const CheckSpec& spec, const CheckPlan& check, const ColumnRange& range, bool isExact)
{
    Text& out = writer.body;
    const ElementType& type = writer.plan.buffers[check.buffer].contents.type;
    const std::string& name = writer.onHost[check.buffer];
    const std::vector<std::string> paths = writer.types.pathsOf(type, true);
    std::vector<std::string> columns;
    out.say({"{} sum = 0;", ""}, isExact ? "Int128" : "long double");
    out.open({"for (std::size_t i = 0; i < {}.size(); ++i) {{", ""}, name);
    for (const std::string& path : std::span(paths).subspan(range.first, range.count)) {
        out.say({"sum += {}[i]{};", ""}, name, path);
        columns.push_back(name + path);
    }
    out.close();
    const Expression sum = expressionOf(spec.expected);
    const bool isWhole = std::get<ExpectedSum>(check.expected).sum.isInteger();
    out.say({"check.compare_sum<{0}>(sum, {2});", "check.compare_sum([{1}], {2})"},
            columnsOf(type)[range.first].scalar == Scalar::Float ? "float" : "double", commaList(columns),
            isWhole ? writer.translator.whole(sum) : writer.translator.real(sum));
}

void writeComparison(Writer& writer, const CheckPlan& check, const ColumnRange& range, const std::string& expected)
{
    const ElementType& type = writer.plan.buffers[check.buffer].contents.type;
    const auto* other = std::get_if<EqualsBuffer>(&check.expected);
    const std::vector<Column> columns = columnsOf(type);
    const std::vector<std::string> paths = writer.types.pathsOf(type, true);
    const std::vector<std::string> expectedPaths =
        other ? writer.types.pathsOf(writer.plan.buffers[other->buffer].contents.type, true) : paths;
    const std::string& name = writer.onHost[check.buffer];
    writer.body.open({"for (std::size_t i = 0; i < {}.size(); ++i) {{", ""}, name);
    for (std::size_t column = range.first; column < range.first + range.count; ++column)
        writer.body.say({"check.compare(i, {}, {}[i]{}, {}[i]{});", "check.compare({}, {}{}, {}{})"},
                        stringLiteral(columns[column].name.empty() ? "" : '.' + columns[column].name), name,
                        paths[column], expected, expectedPaths[column]);
    writer.body.close();
}

} // namespace

std::vector<std::string> writeExpectations(Writer& writer)
{
    std::vector<std::string> variables;
    bool isFirst = true;
    for (const CheckPlan& check : writer.plan.checks) {
        const CheckSpec& spec = writer.experiment.checks[variables.size()];
        const auto* other = std::get_if<EqualsBuffer>(&check.expected);
        if (other || spec.kind == CheckSpec::Kind::Sum) {
            variables.push_back(other ? writer.onHost[other->buffer] : "");
            continue;
        }
        if (std::exchange(isFirst, false))
            writer.body.heading("What the results should be.");
        variables.push_back(writer.names.variable("expected_" + writer.plan.buffers[check.buffer].name));
        const auto* array = std::get_if<Array>(&check.expected);
        const bool isListed = spec.kind == CheckSpec::Kind::Values && check.field.empty();
        declareArray(writer, variables.back(), check.buffer, isListed ? &spec.expected : nullptr,
                     array ? array->stored : Bytes());
        if (const auto* formula = std::get_if<Formula>(&check.expected))
            writeFormula(writer, variables.back(), check.buffer, *formula);
    }
    return variables;
}

void writeChecks(Writer& writer, const std::vector<std::string>& expected)
{
    Text& out = writer.body;
    if (expected.empty()) {
        out.blankLine();
        return out.say({"return true;", "return True"});
    }
    out.heading("Check the results.");
    out.say({"bool passed = true;", "passed = True"});
    for (std::size_t index = 0; index < expected.size(); ++index) {
        const CheckPlan& check = writer.plan.checks[index];
        const CheckSpec& spec = writer.experiment.checks[index];
        const BufferPlan& buffer = writer.plan.buffers[check.buffer];
        const ColumnRange range = *findColumns(buffer.contents.type, check.field);
        const std::vector<Column> columns = columnsOf(buffer.contents.type);
        const bool isExact =
            std::ranges::none_of(std::span(columns).subspan(range.first, range.count), isFloating, &Column::scalar);
        out.open({"{{", ""});
        out.say({"Check check({}{});", "check = Check({}{})"}, stringLiteral(buffer.name),
                isExact ? "" : toleranceOf(writer, spec, check.tolerance));
        if (expected[index].empty())
            writeSum(writer, spec, check, range, isExact);
        else
            writeComparison(writer, check, range, expected[index]);
        out.say({"passed &= check.passed();", "passed &= check.passed()"});
        out.close();
    }
    out.say({"return passed;", "return passed"});
}

} // namespace clyde::host
