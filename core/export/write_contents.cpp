#include "export/host_writer.h"
#include "plan/element_values.h"
#include "plan/formula_source.h"

#include <fmt/ranges.h>

namespace clyde::host {
namespace {

constexpr std::size_t mostListedScalars = 256;

/// False if a table is among them.
bool collectScalars(const Value& value, std::vector<const Value*>& scalars)
{
    if (value.kind != Value::Kind::List)
        scalars.push_back(&value);
    return value.kind != Value::Kind::Table &&
           std::ranges::all_of(value.items(), [&](const Value& item) { return collectScalars(item, scalars); });
}

void writeFormulaKernel(Writer& writer, const std::string& variable, const FormulaKernel& kernel,
                        const std::string& meaning)
{
    const std::string text = fmt::format("// {}\n{}", meaning, kernel.program.source.sources[0].text);
    std::vector<std::string> arguments{variable};
    for (const std::size_t input : kernel.inputs)
        arguments.push_back(writer.onHost[input]);
    for (const FormulaKernel::Param& param : kernel.params)
        arguments.push_back(writer.number(param.scalar, *Expression::parse(param.name), true));

    const bool hasDefines = !kernel.program.source.defines.empty();
    writer.body.say({"// {0}\ncompute_formula(queue, {1}read_file({2}), {3}, {4});",
                     "# {0}\ncompute_formula(queue, {1}read_file({2}), {3}, {4})"},
                    meaning, hasDefines ? writer.prelude : "",
                    writer.addFile("formulas/" + variable, ".cl", Bytes::copyOf(text)), hasDefines ? "defines" : "\"\"",
                    fmt::format("{}", fmt::join(arguments, ", ")));
}

class ContentsWriter {
public:
    ContentsWriter(Writer& writer, std::size_t index)
        : m_writer(writer), m_out(writer.body), m_index(index), m_spec(writer.experiment.buffers[index]),
          m_buffer(writer.plan.buffers[index]), m_name(writer.onHost[index]),
          m_values(m_buffer.contents.type, writer.plan.scope),
          m_paths(writer.types.pathsOf(m_buffer.contents.type, true))
    {
    }

    void write(bool readsItself)
    {
        const bool isListed = m_spec.contents.kind == ContentsSpec::Kind::Values;
        declareArray(m_writer, m_name, m_index, isListed ? &m_spec.contents.value : nullptr, m_buffer.contents.stored);
        if (!m_buffer.contents.fills.empty()) {
            m_out.open({"for (std::size_t i = 0; i < {}.size(); ++i) {{", ""}, m_name);
            writeFill(m_spec.contents, {});
            for (const FieldSpec& field : m_spec.fields)
                writeFill(field.contents, field.field);
            m_out.close();
        }
        if (readsItself)
            writeEdits();
        for (const Formula& formula : m_buffer.formulas)
            writeFormula(m_writer, m_name, m_index, formula);
        writeEdits();
    }

private:
    void assignColumn(std::size_t column, const std::string& value)
    {
        const bool isWholeArray = m_paths[column].empty() || m_paths[column].ends_with("\"]");
        m_out.say({"{0}[i]{1} = {3};", "{0}{1}{2} = {3}"}, m_name, m_paths[column], isWholeArray ? "[:]" : "", value);
    }

    void writeFill(const ContentsSpec& contents, const Word& field)
    {
        const std::vector<Column>& columns = m_values.columns();
        if (contents.kind == ContentsSpec::Kind::Fill) {
            const auto matches = m_values.match(contents.value, field.text);
            for (const ColumnValue& given : *matches)
                assignColumn(given.column, m_writer.number(columns[given.column].scalar, expressionOf(*given.value)));
        }
        if (contents.kind != ContentsSpec::Kind::Random)
            return;
        while (!std::holds_alternative<RandomFill>(m_buffer.contents.fills[m_nextFill]))
            ++m_nextFill;
        const auto& fill = std::get<RandomFill>(m_buffer.contents.fills[m_nextFill++]);
        for (std::size_t column = fill.columns.first; column < fill.columns.first + fill.columns.count; ++column) {
            const Scalar scalar = columns[column].scalar;
            const auto bound = [&](std::size_t which) {
                const Expression value = expressionOf(contents.value.items()[which]);
                return isFloating(scalar) ? m_writer.translator.real(value) : m_writer.translator.whole(value);
            };
            const std::string low = bound(0);
            assignColumn(column, m_out.format({"uniform<{0}>({1}, {2}, {3:#x}, {4}, i)",
                                               "uniform({0}, {1}, {2}, {3:#x}, {4}, len({5}))"},
                                              m_writer.types.nameOf(scalar), low, bound(1), fill.key, column, m_name));
        }
    }

    void writeEdits()
    {
        const std::vector<std::string> paths = m_writer.types.pathsOf(m_buffer.contents.type);
        for (const EditSpec& edit : m_spec.edits) {
            const std::size_t column = m_values.rangeOf({edit.column})->first;
            m_out.say({"{}[{}]{} = {};", "{}[{}]{} = {}"}, m_name, edit.index, paths[column],
                      m_writer.number(m_values.columns()[column].scalar, edit.value.expression));
        }
    }

    Writer& m_writer;
    Text& m_out;
    std::size_t m_index;
    const BufferSpec& m_spec;
    const BufferPlan& m_buffer;
    const std::string& m_name;
    ElementValues m_values;
    std::vector<std::string> m_paths;
    std::size_t m_nextFill = 0;
};

enum class Progress { Waiting, Begun, Written };

/// The buffers that its formulas read come first.
Result<> writeContentsOf(Writer& writer, std::size_t index, std::vector<Progress>& progress)
{
    const BufferPlan& buffer = writer.plan.buffers[index];
    if (progress[index] == Progress::Written)
        return {};
    if (std::exchange(progress[index], Progress::Begun) == Progress::Begun)
        return failAt(buffer.formulas.front().location, "the formula of '{0}' needs the contents of '{0}' itself",
                      buffer.name);
    bool readsItself = false;
    for (const Formula& formula : buffer.formulas) {
        const FormulaKernel kernel = generateFormulaKernel(formula, index, writer.plan, writer.program.device);
        for (const std::size_t input : kernel.inputs) {
            if (input == index && !formula.field.empty())
                readsItself = true;
            else
                CLYDE_TRY(writeContentsOf(writer, input, progress));
        }
    }
    ContentsWriter(writer, index).write(readsItself);
    progress[index] = Progress::Written;
    return {};
}

} // namespace

void declareArray(Writer& writer, const std::string& variable, std::size_t like, const Value* list, const Bytes& stored)
{
    const ElementType& type = writer.plan.buffers[like].contents.type;
    const std::string typeName = writer.types.nameOf(type);
    std::vector<const Value*> scalars;
    if (list && !type.isStruct() && collectScalars(*list, scalars) && scalars.size() <= mostListedScalars) {
        std::vector<std::string> elements;
        for (std::size_t first = 0; first < scalars.size(); first += type.width)
            elements.push_back(writer.element(type, std::span(scalars).subspan(first, type.width)));
        return writer.body.say({"std::vector<{0}> {1} = {{{2}}};", "{1} = np.array([{2}], {3})"}, typeName, variable,
                               commaList(elements), writer.types.nameOf(type.scalar));
    }
    writer.body.say({"std::vector<{0}> {1}({2});", "{1} = np.zeros({2}, {0})"}, typeName, variable,
                    writer.translator.whole(writer.countOf(like)));
    if (!stored.empty())
        writer.body.say({"read_data({}, {});", "read_data({}, {})"}, writer.addFile("data/" + variable, ".bin", stored),
                        variable);
}

void writeFormula(Writer& writer, const std::string& variable, std::size_t like, const Formula& formula)
{
    writeFormulaKernel(writer, variable, generateFormulaKernel(formula, like, writer.plan, writer.program.device),
                       commentable(fmt::format("{}[i]{}{} = {}", variable, formula.field.empty() ? "" : ".",
                                               formula.field, formula.text)));
}

std::string declareTruths(Writer& writer, std::string_view wish, std::optional<std::size_t> like)
{
    std::string variable = writer.names.variable(wish);
    writer.body.say({"std::vector<cl_uchar> {}({});", "{} = np.zeros({}, np.uint8)"}, variable,
                    like ? writer.translator.whole(writer.countOf(*like)) : "1");
    return variable;
}

void writeCondition(Writer& writer, const std::string& truths, const Formula& formula, std::uint64_t count,
                    const Counters* counters)
{
    const FormulaKernel kernel = generateConditionKernel(formula, count, writer.plan, writer.program.device, counters);
    for (const std::size_t input : kernel.inputs)
        writeDownload(writer, input);
    writeFormulaKernel(writer, truths, kernel, commentable(fmt::format("{}[i] = {}", truths, formula.text)));
}

Result<> writeContents(Writer& writer)
{
    if (!writer.plan.buffers.empty())
        writer.body.heading("Make the data in the host's memory. It starts as zeros.");
    std::vector<Progress> progress(writer.plan.buffers.size());
    for (std::size_t index = 0; index < progress.size(); ++index)
        CLYDE_TRY(writeContentsOf(writer, index, progress));
    return {};
}

} // namespace clyde::host
