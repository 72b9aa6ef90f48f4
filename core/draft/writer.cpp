#include "draft/writer.h"

#include "base/text.h"
#include "diagnostics/functions.h"
#include "diagnostics/program_index.h"

#include <algorithm>
#include <cmath>

namespace clyde::drafting {
namespace {

std::string channelOf(const std::string& imageType)
{
    return imageType == "i" ? "signed_int32" : imageType == "ui" ? "unsigned_int32" : "float";
}

/// Whether expressions give the name a meaning of their own.
bool isReservedName(const std::string& name)
{
    const Result<Expression> parsed = Expression::parse(name);
    const bool isFunction = Expression::parse(name + "(1)") || Expression::parse(name + "(1, 1)");
    return isFunction || !parsed || !parsed->uses(name) || name == "iteration" || name == "device";
}

/// The arguments of the kernel's reqd_work_group_size, as they are written.
std::vector<std::string> requiredSizeWords(const KernelInfo& kernel, const ProgramSource& program)
{
    if (kernel.requiredLocalSize.empty() || program.defines.empty())
        return {};
    ProgramIndex index(program);
    for (const IndexedFile* file : index.files()) {
        for (const Function& function : findFunctions(file->tokens())) {
            const auto attribute = std::ranges::find(function.head, "reqd_work_group_size", &Token::text);
            const Tokens rest(attribute, function.head.end());
            if (function.name->text != kernel.name || rest.size() < 3 || rest[1].text != "(")
                continue;
            std::vector<std::string> words;
            for (const Tokens size : splitAtCommas(rest.subspan(2, closingBracket(rest, 1) - 2)))
                words.emplace_back(size.size() == 1 ? size[0].text : "");
            return words;
        }
    }
    return {};
}

} // namespace

DraftWriter::DraftWriter(const KernelInfo& kernel, const BuiltProgram& program, KernelDraft draft,
                         std::set<std::string> taken)
    : m_kernel(kernel), m_program(program), m_draft(std::move(draft)), m_taken(std::move(taken))
{
    for (const Define& define : program.plan.source.defines)
        m_taken.insert(define.name);
}

void DraftWriter::adopt(const std::string& symbol, const std::string& expression)
{
    if (!expression.empty())
        m_spellings.emplace(symbol, expression);
}

std::string DraftWriter::claimName(const std::string& symbol)
{
    const std::string wanted = replaceAll(replaceAll(symbol, "$", ""), ".", "_");
    const auto isFree = [&](const std::string& name) {
        return !m_taken.contains(name) &&
               (name == symbol || std::ranges::count(m_kernel.parameters, name, &ParameterInfo::name) == 0);
    };
    std::string name = m_draft.findKnob(symbol) && isReservedName(wanted) ? wanted + "_value" : wanted;
    for (int number = 2; !isFree(name); ++number)
        name = fmt::format("{}_{}", wanted, number);
    return *m_taken.insert(name).first;
}

std::string DraftWriter::spell(const std::string& symbol)
{
    if (const auto known = m_spellings.find(symbol); known != m_spellings.end())
        return known->second;
    if (const std::optional<Polynomial>& equals = m_draft.findKnob(symbol)->equals)
        return expression(*equals);
    m_declared.insert(symbol);
    return m_spellings[symbol] = claimName(symbol);
}

std::string DraftWriter::expression(const Polynomial& value)
{
    return value.text([this](const std::string& symbol) { return spell(symbol); });
}

TomlEntries DraftWriter::launch()
{
    std::vector<std::string> global;
    std::vector<std::string> local;
    const ProgramSource& source = m_program.plan.source;
    const std::vector<std::string> required = requiredSizeWords(m_kernel, source);
    for (std::size_t axis = 0; axis < m_draft.extent.size(); ++axis) {
        std::string size = expression(m_draft.extent[axis]);
        // A group that a define sizes follows it, so that the define can be tuned.
        const auto groupExpression = [&](const Polynomial& group) {
            const std::string text = expression(group);
            const bool isDefine = axis < required.size() && m_draft.rounding[axis] &&
                                  std::ranges::count(source.defines, Define{required[axis], text}) > 0;
            return isDefine ? required[axis] : text;
        };
        if (!m_draft.local.empty())
            local.push_back(tomlExpression(groupExpression(m_draft.local[axis])));
        if (const std::optional<Polynomial>& multiple = m_draft.rounding[axis]; multiple && *multiple != 1) {
            // A fixed size that fills its last group would leave the guard untested.
            const Polynomial& extent = m_draft.extent[axis];
            const bool isEven =
                extent.isConstant() && std::fmod(extent.constantTerm(), multiple->valueAt(m_draft.values())) == 0;
            size = fmt::format("round_up({}{}, {})", size, isEven ? " + 1" : "", groupExpression(*multiple));
        }
        global.push_back(tomlExpression(size));
    }
    TomlEntries entries{{"global", tomlList(global)}};
    if (!local.empty())
        entries.emplace_back("local", tomlList(local));
    return entries;
}

std::string DraftWriter::valueNotation(const std::string& path, const ElementType& type)
{
    if (m_draft.findKnob(path))
        return tomlExpression(spell(path));
    TomlEntries fields;
    for (const Field& field : type.fields) {
        std::string value = valueNotation(path + "." + field.name, field.type);
        for (std::size_t axis = field.extents.size(); axis-- > 0;)
            value = tomlList(std::vector(field.extents[axis], value));
        fields.emplace_back(field.name, value);
    }
    if (type.isStruct())
        return tomlTable(fields);
    std::vector<std::string> components;
    for (int i = 0; i < type.width; ++i) {
        const std::string component = path + "." + "xyzw"[i % 4];
        components.push_back(m_draft.findKnob(component) ? tomlExpression(spell(component))
                             : isFloating(type.scalar)   ? tomlNumber(0.25 * (i + 1))
                                                         : "1");
    }
    return type.width == 1 ? components[0] : tomlList(components);
}

std::string DraftWriter::randomRange(std::size_t parameter)
{
    const std::optional<Polynomial>& greatest = m_draft.memory.at(parameter).greatestInteger;
    return tomlList({"0", greatest ? tomlExpression(expression(*greatest)) : "1"});
}

std::string DraftWriter::addMemory(std::size_t index)
{
    const ParameterInfo& parameter = m_kernel.parameters[index];
    const MemoryDraft& memory = m_draft.memory.at(index);
    TomlEntries entries{{"type", tomlString(storedTypeOf(parameter))}};
    if (parameter.kind == ParameterKind::Image)
        entries = {{"order", tomlString("rgba")}, {"channel", tomlString(channelOf(memory.imageType))}};
    std::vector<std::string> shape;
    for (const Polynomial& extent : memory.shape)
        shape.push_back(tomlExpression(expression(extent)));
    entries.emplace_back("shape", tomlList(shape));
    if (memory.isInput && memory.isSequence)
        entries.emplace_back("formula", tomlString("i % " + expression(*memory.greatestInteger + 1)));
    else if (memory.isInput)
        entries.emplace_back("random", randomRange(index));
    m_memory.push_back(
        {parameter.kind == ParameterKind::Image ? "images" : "buffers", claimName(parameter.name), std::move(entries)});
    return m_memory.back().name;
}

std::string DraftWriter::argument(std::size_t index)
{
    const ParameterInfo& parameter = m_kernel.parameters[index];
    if (parameter.kind == ParameterKind::Sampler)
        return tomlTable({{"normalized", "false"}, {"address", "\"clamp_to_edge\""}, {"filter", "\"nearest\""}});
    if (parameter.space == AddressSpace::Local) {
        const Polynomial count = elementsOf(m_draft.memory.at(index).shape);
        if (parameter.type == "void")
            return tomlTable({{"local_bytes", tomlExpression(expression(count * 8))}});
        return tomlTable({{"local", tomlExpression(expression(count))}});
    }
    if (parameter.isPointer() || parameter.kind == ParameterKind::Image)
        return tomlString(addMemory(index));
    const std::optional<ElementType> type = layoutOf(parameter.type, m_program);
    return type ? valueNotation(parameter.name, *type) : "1";
}

TomlEntries DraftWriter::params() const
{
    TomlEntries entries;
    for (const bool sizes : {true, false})
        for (const Knob& knob : m_draft.knobs)
            if (knob.isSize == sizes && m_declared.contains(knob.symbol))
                entries.emplace_back(m_spellings.at(knob.symbol), tomlNumber(knob.setting.value));
    return entries;
}

TomlEntries DraftWriter::sliders() const
{
    TomlEntries entries;
    for (const Knob& knob : m_draft.knobs) {
        if (knob.isSize || !m_declared.contains(knob.symbol))
            continue;
        const Setting& setting = knob.setting;
        entries.emplace_back(m_spellings.at(knob.symbol), tomlTable({{"min", tomlNumber(setting.min)},
                                                                     {"max", tomlNumber(setting.max)},
                                                                     {"step", tomlNumber(setting.step)}}));
    }
    return entries;
}

Result<> DraftWriter::addTo(TomlEditor& editor) const
{
    CLYDE_TRY(editor.addEntries({"params"}, params()));
    for (const auto& [name, range] : sliders())
        if (!editor.find({"sliders", name}))
            CLYDE_TRY(editor.set({"sliders", name}, range));
    for (const Memory& memory : m_memory) {
        const Value* table = editor.find({memory.table});
        if (table && !table->children.empty() && table->children.back().isInline())
            CLYDE_TRY(editor.set({memory.table, memory.name}, tomlTable(memory.entries)));
        else
            CLYDE_TRY(editor.addEntries({memory.table, memory.name}, memory.entries));
    }
    return {};
}

} // namespace clyde::drafting
