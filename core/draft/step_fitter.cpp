#include "draft/step_fitter.h"

#include "base/text.h"
#include "draft/trials.h"

#include <algorithm>

namespace clyde::drafting {
namespace {

/// The table that declares what the parameter can bind to by name, or "".
std::string tableFor(const ParameterInfo& parameter)
{
    return std::array{"params", "buffers", "images", "", ""}[static_cast<std::size_t>(parameter.kind)];
}

const ParameterInfo* findParameter(const KernelInfo& kernel, const std::string& name)
{
    const auto parameter = std::ranges::find(kernel.parameters, name, &ParameterInfo::name);
    return parameter == kernel.parameters.end() ? nullptr : &*parameter;
}

bool mentionsText(const Value& item, const std::string& text)
{
    return item.plainText() == text ||
           std::ranges::any_of(item.children, [&](const Value& child) { return mentionsText(child, text); });
}

std::set<std::string> declaredNames(const ExperimentDocument& experiment)
{
    std::set<std::string> names;
    for (const char* table : {"params", "defines", "buffers", "images"})
        if (const Value* item = experiment.find({table}))
            for (const Value& child : item->children)
                names.insert(child.key);
    return names;
}

/// The n of "round_up(n, 64)".
std::string withoutRounding(const std::string& size)
{
    constexpr std::string_view call = "round_up(";
    const std::string inner = size.starts_with(call) ? size.substr(call.size(), size.rfind(',') - call.size()) : size;
    return Expression::parse(inner) ? inner : size;
}

} // namespace

StepFitter::StepFitter(ExperimentDocument& experiment, TomlPath step, const KernelInfo& kernel,
                       const BuiltProgram& program)
    : m_experiment(experiment), m_step(std::move(step)), m_args(m_step / "args"), m_kernel(kernel), m_program(program)
{
}

const Value* StepFitter::argumentOf(const std::string& name) const
{
    return m_experiment.find(m_args / name);
}

bool StepFitter::declares(const ParameterInfo& parameter, const std::string& name) const
{
    return m_experiment.find({tableFor(parameter), name}) != nullptr;
}

bool StepFitter::isBound(const ParameterInfo& parameter) const
{
    return StepArgument{m_step, {.parameters = {parameter}}}.isBound(m_experiment);
}

std::string StepFitter::memoryOf(const ParameterInfo& parameter) const
{
    const Value* argument = argumentOf(parameter.name);
    return argument ? argument->plainText() : parameter.name;
}

bool StepFitter::suits(const ParameterInfo& parameter, const Value& argument) const
{
    const std::string text = argument.plainText();
    const ParameterKind kind =
        kindShownBy(argument).value_or(m_experiment.find({"images", text})    ? ParameterKind::Image
                                       : m_experiment.find({"buffers", text}) ? ParameterKind::Buffer
                                                                              : ParameterKind::Value);
    const bool needsFields = kind == ParameterKind::Value && argument.isScalar() &&
                             layoutOf(parameter.type, m_program).value_or(ElementType()).isStruct();
    return kind == parameter.kind && !needsFields;
}

std::vector<std::string> StepFitter::strayArguments() const
{
    std::vector<std::string> names;
    if (const Value* args = m_experiment.find(m_args))
        for (const Value& argument : args->children)
            if (!findParameter(m_kernel, argument.key))
                names.push_back(argument.key);
    return names;
}

/// Whether any step passes this buffer or image, by an argument or by a parameter's name.
bool StepFitter::isPassed(const std::string& memory) const
{
    return std::ranges::any_of(m_experiment.kernelStepsIn({"steps"}), [&](const TomlPath& step) {
        const auto kernel =
            std::ranges::find(m_program.kernels, m_experiment.plainText(step / "kernel"), &KernelInfo::name);
        const Value* args = m_experiment.find(step / "args");
        return (args && mentionsText(*args, memory)) ||
               (kernel != m_program.kernels.end() && findParameter(*kernel, memory));
    });
}

Result<> StepFitter::nameArguments(const KernelInfo& signature)
{
    const Value& list = *m_experiment.find(m_args);
    TomlEntries named;
    for (std::size_t i = 0; i < std::min(list.children.size(), signature.parameters.size()); ++i)
        named.emplace_back(signature.parameters[i].name, m_experiment.notationOf(list.children[i]));
    return m_experiment.set(m_args, tomlTable(named));
}

Result<> StepFitter::listArguments()
{
    std::vector<std::string> list;
    for (const ParameterInfo& parameter : m_kernel.parameters) {
        const Value* argument = argumentOf(parameter.name);
        list.push_back(argument ? m_experiment.notationOf(*argument) : tomlString(parameter.name));
    }
    return m_experiment.set(m_args, tomlList(list));
}

/// A new parameter takes over from one that is gone, if that had its place or a name like it.
Result<> StepFitter::followRenames(const KernelInfo& before)
{
    for (std::size_t old = 0; old < before.parameters.size(); ++old) {
        const ParameterInfo& gone = before.parameters[old];
        if (findParameter(m_kernel, gone.name))
            continue;
        std::vector<std::string> heirs;
        for (const ParameterInfo& parameter : m_kernel.parameters)
            if (!findParameter(before, parameter.name) && !isBound(parameter) && parameter.kind == gone.kind)
                heirs.push_back(parameter.name);
        std::optional<std::string> heir = nearestName(gone.name, heirs);
        if (old < m_kernel.parameters.size() && std::ranges::count(heirs, m_kernel.parameters[old].name) > 0 &&
            (before.parameters.size() == m_kernel.parameters.size() || !heir))
            heir = m_kernel.parameters[old].name;
        if (!heir && heirs.size() == 1 && findParameter(m_kernel, heirs[0])->type == gone.type)
            heir = heirs[0];

        if (heir && argumentOf(gone.name))
            CLYDE_TRY(m_experiment.rename(m_args / gone.name, *heir));
        else if (heir && declares(gone, gone.name))
            CLYDE_TRY(m_experiment.set(m_args / *heir, tomlString(gone.name)));
        else
            CLYDE_TRY(m_experiment.remove(m_args / gone.name));
    }
    return {};
}

/// With no earlier signature, an argument that names no parameter goes to an unbound one that it suits. Failing
/// that it is dropped, unless it looks like a misspelling, which is for the user to see.
Result<> StepFitter::guessRenames()
{
    for (const std::string& stray : strayArguments()) {
        std::vector<std::string> heirs;
        std::vector<std::string> unlisted;
        for (const ParameterInfo& parameter : m_kernel.parameters) {
            if (!argumentOf(parameter.name))
                unlisted.push_back(parameter.name);
            if (!isBound(parameter) && suits(parameter, *argumentOf(stray)))
                heirs.push_back(parameter.name);
        }
        const std::optional<std::string> meant = nearestName(stray, unlisted);
        if (meant && std::ranges::count(heirs, *meant) == 0)
            continue;
        CLYDE_TRY(heirs.empty() ? m_experiment.remove(m_args / stray)
                                : m_experiment.rename(m_args / stray, meant.value_or(heirs[0])));
    }
    return {};
}

/// A buffer that had the parameter's old type takes the new one.
Result<> StepFitter::retype(Parameter index, const ParameterInfo& before)
{
    const ParameterInfo& parameter = m_kernel.parameters[index];
    const TomlPath buffer{"buffers", memoryOf(parameter)};
    const std::string declared = m_experiment.plainText(buffer / "type");
    const auto builtinName = [](const std::string& name) {
        const std::optional<ElementType> type = builtinType(name);
        return type ? vectorType(type->scalar, type->width).name : name;
    };
    if (builtinName(declared) != builtinName(before.type) || parameter.type == "void")
        return {};
    CLYDE_TRY(m_experiment.set(buffer / "type", tomlString(parameter.type)));

    const Value* random = m_experiment.find(buffer / "random");
    const std::string range = random ? m_experiment.notationOf(*random) : "";
    if (range != "[0, 1]" && range != "[0, 255]")
        return {};
    DraftWriter writer(m_kernel, m_program, untriedDraft(m_kernel, m_program), declaredNames(m_experiment));
    teachSizes(writer);
    CLYDE_TRY(m_experiment.set(buffer / "random", writer.randomRange(index)));
    return writer.addTo(m_experiment);
}

Result<> StepFitter::followTypes(const KernelInfo& before)
{
    const auto formOf = [&](const ParameterInfo& parameter) {
        const ElementType type = layoutOf(parameter.type, m_program).value_or(ElementType{});
        return parameter.kind == ParameterKind::Value ? (type.isStruct() ? 0 : type.width) : 1;
    };
    for (Parameter i = 0; i < m_kernel.parameters.size(); ++i) {
        const ParameterInfo& parameter = m_kernel.parameters[i];
        const ParameterInfo* old = findParameter(before, parameter.name);
        if (!old && i < before.parameters.size() && !findParameter(m_kernel, before.parameters[i].name))
            old = before.parameters[i].kind == parameter.kind ? &before.parameters[i] : nullptr;
        if (!old || !isBound(parameter))
            continue;
        const Value* argument = argumentOf(parameter.name);
        const bool isOtherKind = old->kind != parameter.kind && argument && !suits(parameter, *argument);
        const bool isOtherForm = formOf(*old) != formOf(parameter) && old->kind == parameter.kind &&
                                 (argument ? argument->children.size() : 0) != std::size_t(formOf(parameter));
        if (isOtherKind || isOtherForm)
            CLYDE_TRY(addDefaults({i}));
        else if (parameter.kind == ParameterKind::Buffer && old->type != parameter.type)
            CLYDE_TRY(retype(i, *old));
    }
    return {};
}

/// Tells the writer what the experiment already calls each size.
void StepFitter::teachSizes(DraftWriter& writer) const
{
    const KernelDraft& draft = writer.draft();
    for (const Knob& knob : draft.knobs) {
        const Value* argument = argumentOf(knob.symbol);
        if (argument || m_experiment.find({"params", knob.symbol}))
            writer.adopt(knob.symbol, argument ? argument->plainText() : knob.symbol);
    }
    const auto match = [&](const std::vector<Polynomial>& sizes, const TomlPath& path) {
        const Value* list = m_experiment.find(path);
        for (std::size_t i = 0; list && list->elements().size() == sizes.size() && i < sizes.size(); ++i)
            if (const std::string size = list->elements()[i].plainText();
                !countersAt(m_experiment, path).areUsedBy(Expression::parse(size).value_or(Expression())))
                writer.adopt(sizes[i].asSymbol(), withoutRounding(size));
    };
    for (const auto& [index, memory] : draft.memory)
        if (const ParameterInfo& parameter = m_kernel.parameters[index]; isBound(parameter))
            match(memory.shape, {tableFor(parameter), memoryOf(parameter), "shape"});
    match(draft.extent, m_step / "global");
    match(draft.local, m_step / "local");
    for (const Knob& knob : draft.knobs)
        if (knob.symbol.starts_with('$') && m_experiment.find({"params", knob.symbol.substr(1)}))
            writer.adopt(knob.symbol, knob.symbol.substr(1));
}

Result<> StepFitter::addDefaults(const std::vector<Parameter>& parameters, bool withLaunch)
{
    if (parameters.empty() && !withLaunch)
        return {};
    DraftWriter writer(m_kernel, m_program, untriedDraft(m_kernel, m_program), declaredNames(m_experiment));
    teachSizes(writer);
    const Value* global = m_experiment.find(m_step / "global");
    if (withLaunch && (!global || global->elements().size() != writer.draft().extent.size())) {
        CLYDE_TRY(m_experiment.remove(m_step / "local"));
        CLYDE_TRY(m_experiment.remove(m_step / "offset"));
        global = nullptr;
    }
    const bool needsLocal = !writer.draft().local.empty() && !m_experiment.find(m_step / "local");
    if (withLaunch && (!global || needsLocal || !m_kernel.requiredLocalSize.empty()))
        for (const auto& [key, value] : writer.launch())
            CLYDE_TRY(m_experiment.set(m_step / key, value));
    for (const Parameter index : parameters)
        CLYDE_TRY(m_experiment.set(m_args / m_kernel.parameters[index].name, writer.argument(index)));
    return writer.addTo(m_experiment);
}

/// With no earlier signature, a buffer of the right type that nothing uses was this parameter's under an old name.
Result<> StepFitter::bindSpareBuffers()
{
    for (const ParameterInfo& parameter : m_kernel.parameters) {
        const Value* buffers = m_experiment.find({"buffers"});
        if (!buffers || isBound(parameter) || parameter.kind != ParameterKind::Buffer)
            continue;
        const auto spare = std::ranges::find_if(buffers->children, [&](const Value& buffer) {
            const bool isExpected =
                m_experiment.find({"checks"}) &&
                std::ranges::any_of(m_experiment.find({"checks"})->children, [&](const Value& check) {
                    return check.find("equals") && check.find("equals")->plainText() == buffer.key;
                });
            return m_experiment.plainText({"buffers", buffer.key, "type"}) == parameter.type && !isExpected &&
                   !isPassed(buffer.key);
        });
        if (spare != buffers->children.end())
            CLYDE_TRY(m_experiment.set(m_args / parameter.name, tomlString(spare->key)));
    }
    return {};
}

Result<> StepFitter::followSignature(const KernelInfo* before)
{
    const Value* args = m_experiment.find(m_args);
    const bool isPositional = args && args->isList();
    // A list that states types is a host's own, which the kernel has to fit.
    const auto statesType = [](const Value& argument) { return argument.find("value") && argument.find("type"); };
    if (isPositional && (!before || args->children.size() != before->parameters.size() ||
                         std::ranges::any_of(args->children, statesType)))
        return {};
    const std::string original = isPositional ? m_experiment.notationOf(*args) : "";
    std::vector<std::string> listed;
    for (std::size_t i = 0; isPositional && i < args->children.size(); ++i)
        listed.push_back(m_experiment.notationOf(args->children[i]));
    if (isPositional)
        CLYDE_TRY(nameArguments(*before));

    CLYDE_TRY(before ? followRenames(*before) : guessRenames());
    CLYDE_TRY(before ? followTypes(*before) : bindSpareBuffers());
    const std::vector<std::string> strays = strayArguments();
    std::vector<Parameter> unbound;
    for (Parameter i = 0; i < m_kernel.parameters.size(); ++i) {
        const ParameterInfo& parameter = m_kernel.parameters[i];
        const ParameterInfo* old = before ? findParameter(*before, parameter.name) : nullptr;
        const bool isNew = !old || old->kind != parameter.kind;
        if (isNew && !isBound(parameter) && !nearestName(parameter.name, strays))
            unbound.push_back(i);
    }
    CLYDE_TRY(addDefaults(unbound));
    if (!isPositional)
        return {};
    CLYDE_TRY(listArguments());
    const bool isSame = m_experiment.notationOf(*m_experiment.find(m_args)) == tomlList(listed);
    return isSame ? m_experiment.set(m_args, original) : Result<>();
}

Result<> StepFitter::takeOver()
{
    if (const Value* args = m_experiment.find(m_args); args && args->isList())
        CLYDE_TRY(nameArguments(m_kernel));
    // Buffers carry over to parameters of other names; numbers meant for another kernel do not.
    for (const std::string& stray : strayArguments())
        if (suits(ParameterInfo(), *argumentOf(stray)))
            CLYDE_TRY(m_experiment.remove(m_args / stray));
    CLYDE_TRY(guessRenames());
    for (const std::string& stray : strayArguments())
        CLYDE_TRY(m_experiment.remove(m_args / stray));
    std::vector<Parameter> unbound;
    for (Parameter i = 0; i < m_kernel.parameters.size(); ++i) {
        const ParameterInfo& parameter = m_kernel.parameters[i];
        const Value* argument = argumentOf(parameter.name);
        const auto wanted = layoutOf(parameter.type, m_program);
        const auto given = layoutOf(m_experiment.plainText({"buffers", memoryOf(parameter), "type"}), m_program);
        const bool isOtherType = wanted && given && (wanted->scalar != given->scalar || wanted->size != given->size);
        if (!isBound(parameter) || isOtherType || (argument && !suits(parameter, *argument)))
            unbound.push_back(i);
    }
    return addDefaults(unbound, true);
}

Result<> StepFitter::resetArgument(Parameter parameter)
{
    const Value* args = m_experiment.find(m_args);
    const bool isPositional = args && args->isList();
    if (isPositional)
        CLYDE_TRY(nameArguments(m_kernel));
    CLYDE_TRY(m_experiment.remove(m_args / m_kernel.parameters[parameter].name));
    CLYDE_TRY(addDefaults({parameter}));
    return isPositional ? listArguments() : Result<>();
}

} // namespace clyde::drafting
