#include "export/host_writer.h"

#include <fmt/ranges.h>

namespace clyde::host {
namespace {

std::string toleranceOf(Writer& writer, const CheckSpec& spec)
{
    const auto bound = [&](const std::optional<Quantity>& given) {
        return writer.translator.real(given ? given->expression : Expression(Number(0)));
    };
    const std::string absolute = bound(spec.absolute);
    std::string text = writer.body.format({", /*absolute*/ {}, /*relative*/ {}", ", absolute={}, relative={}"},
                                          absolute, bound(spec.relative));
    if (spec.ulps)
        text += writer.body.format({", /*ulps*/ {}", ", ulps={}"}, writer.translator.whole(spec.ulps->expression));
    return text;
}

void writeSum(Writer& writer, const CheckSpec& spec, const CheckPlan& check, const ColumnRange& range)
{
    Text& out = writer.body;
    const ElementType& type = writer.plan.buffers[check.buffer].contents.type;
    const std::string& name = writer.onHost[check.buffer];
    const std::vector<std::string> paths = writer.types.pathsOf(type, true);
    std::vector<std::string> columns;
    out.open({"for (std::size_t i = 0; i < {}.size(); ++i) {{", ""}, name);
    for (const std::string& path : std::span(paths).subspan(range.first, range.count)) {
        out.say({"check.add_term({}[i]{});", ""}, name, path);
        columns.push_back(name + path);
    }
    out.close();
    const Expression sum = expressionOf(spec.expected);
    const bool isWhole = std::get<ExpectedSum>(check.expected).sum.isInteger();
    out.say({"check.compare_sum<{0}>({2});", "check.compare_sum([{1}], {2})"},
            columnsOf(type)[range.first].scalar == Scalar::Float ? "float" : "double", commaList(columns),
            isWhole ? writer.translator.whole(sum) : writer.translator.real(sum));
}

void writeProperty(Writer& writer, std::size_t buffer, const Formula& formula)
{
    const std::string truths = declareTruths(writer, "holds", buffer);
    writeCondition(writer, truths, formula, writer.plan.buffers[buffer].contents.count(), nullptr);
    writer.body.say({"check.require({});", "check.require({})"}, truths);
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
    for (std::size_t column = range.first; column < range.first + range.count; ++column)
        writer.body.say(
            {"check.compare({0}, {1}.size(), [&](std::size_t i) {{ return pair_of({1}[i]{2}, {3}[i]{4}); }});",
             "check.compare({0}, {1}{2}, {3}{4})"},
            stringLiteral(columns[column].name.empty() ? "" : '.' + columns[column].name), name, paths[column],
            expected, expectedPaths[column]);
}

/// Whether the default tolerance depends on the buffer's having changed.
bool needsDeclaredBytes(const Plan& plan, const CheckPlan& check)
{
    return check.isOutput && !check.tolerance && check.comparesElements() &&
           std::ranges::any_of(columnsOf(plan.buffers[check.buffer].contents.type), isFloating, &Column::scalar);
}

} // namespace

std::vector<Expectation> writeExpectations(Writer& writer)
{
    std::vector<Expectation> expectations;
    bool isFirst = true;
    for (const CheckPlan& check : writer.plan.checks) {
        const CheckSpec& spec = writer.experiment.checks[expectations.size()];
        const std::string& name = writer.plan.buffers[check.buffer].name;
        const auto* other = std::get_if<EqualsBuffer>(&check.expected);
        const bool hasValues = !other && check.comparesElements();
        const bool keepsDeclared = needsDeclaredBytes(writer.plan, check);
        Expectation& expectation = expectations.emplace_back(Expectation{other ? writer.onHost[other->buffer] : ""});
        if ((hasValues || keepsDeclared) && std::exchange(isFirst, false))
            writer.body.heading("What the results should be.");
        if (keepsDeclared) {
            expectation.declared = writer.names.variable(name + "_at_start");
            writer.body.say({"const std::string {} = bytes_of({});", "{} = {}.tobytes()"}, expectation.declared,
                            writer.onHost[check.buffer]);
        }
        if (!hasValues)
            continue;
        expectation.values = writer.names.variable("expected_" + name);
        const auto* array = std::get_if<Array>(&check.expected);
        const bool isListed = spec.kind == CheckSpec::Kind::Values && check.field.empty();
        declareArray(writer, expectation.values, check.buffer, isListed ? &spec.expected : nullptr,
                     array ? array->stored : Bytes());
        if (const auto* formula = std::get_if<Formula>(&check.expected))
            writeFormula(writer, expectation.values, check.buffer, *formula);
    }
    return expectations;
}

void writeChecks(Writer& writer, const std::vector<Expectation>& expected)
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
        out.open({"{{", ""});
        out.say({"Check check({}{});", "check = Check({}{})"}, stringLiteral(buffer.name),
                check.tolerance ? toleranceOf(writer, spec) : "");
        if (check.isComputed)
            out.say({"check.is_computed = true;", "check.is_computed = True"});
        if (!expected[index].declared.empty())
            out.say({"check.is_untouched = bytes_of({}) == {};", "check.is_untouched = {}.tobytes() == {}"},
                    writer.onHost[check.buffer], expected[index].declared);
        writeSpoilage(writer, index);
        if (const auto* property = std::get_if<Property>(&check.expected))
            writeProperty(writer, check.buffer, property->formula);
        else if (expected[index].values.empty())
            writeSum(writer, spec, check, range);
        else
            writeComparison(writer, check, range, expected[index].values);
        out.say({"passed &= check.passed();", "passed &= check.passed()"});
        out.close();
    }
    out.say({"return passed;", "return passed"});
}

} // namespace clyde::host
