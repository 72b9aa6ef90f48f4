#include "plan/bind_arguments.h"

#include "base/units.h"
#include "experiment/step_argument.h"
#include "experiment/suggestion.h"
#include "plan/element_values.h"
#include "plan/image_formats.h"
#include "plan/scope.h"

#include <algorithm>
#include <array>

namespace clyde {
namespace {

/// Tries the first passes and the last. evaluateLaunch() checks the rest, each before its launch.
Result<> checkVarying(const VaryingColumn& varying, const Binding& binding)
{
    constexpr std::uint64_t mostTried = 4096;
    std::vector<Sequence> storage;
    const LoopNest loops = binding.loops.reducedFor({&varying.value, 1}, storage);
    for (std::uint64_t pass = 0; pass < std::min(loops.passes(), mostTried + 1); ++pass) {
        const Counters counters = loops.countersAt(pass == mostTried ? loops.passes() - 1 : pass);
        std::array<std::byte, sizeof(double)> trial{};
        const auto store = [&](const Number& value) { return storeScalar(varying.column.scalar, value, trial.data()); };
        CLYDE_TRY(inPass(counters, varying.value.evaluate(binding.context.plan.scope, &counters).and_then(store)));
    }
    return {};
}

Result<Argument> encodeValue(const Binding& binding, const ElementType& type, const Value& value)
{
    if (type.isStruct() && value.kind != Value::Kind::Table && value.kind != Value::Kind::List)
        return fail("a {} takes a table of its fields, as in {{ {} = 0 }}", type.name, type.fields[0].name);
    if (value.kind == Value::Kind::Table && !type.isStruct() && (type.width == 1 || value.entries().empty()))
        return fail("a {} takes a number, an expression or, if it is a vector, a list; not a table", type.name);
    if (!binding.context.plan.scope.contains(value.text) && binding.context.findBuffer({value.text}))
        return fail("'{}' is a buffer, but the kernel takes one {} by value", value.text, type.name);
    ElementValues values(type, binding.context.plan.scope);
    ValueArgument argument{std::vector<std::uint8_t>(type.size)};
    const std::vector<ColumnValue> matches = CLYDE_TRY(values.match(value));
    for (const ColumnValue& given : matches) {
        const Quantity quantity = CLYDE_TRY(toQuantity(*given.value));
        if (binding.loops.countersAt(0).areUsedBy(quantity.expression)) {
            argument.varying.push_back({values.columns()[given.column], quantity.expression});
            CLYDE_TRY(locatedAt(quantity.location, checkVarying(argument.varying.back(), binding)));
        } else {
            CLYDE_TRY(values.store(given, reinterpret_cast<std::byte*>(argument.bytes.data())));
        }
    }
    return argument;
}

Result<Argument> bindValue(const Binding& binding)
{
    const Result<ElementType> declared = binding.context.findType({binding.parameter.type});
    const Value* typedValue = declared && declared->isStruct() ? nullptr : binding.value.find("value");
    const std::optional<Word> typeName = typedValue ? CLYDE_TRY(wordIn(binding.value, "type")) : std::nullopt;
    if (!declared && !typeName)
        return fail("{}: {}, so give its type, as in {{ value = 3, type = \"int\" }}", binding.label,
                    binding.isUntyped() ? "the driver keeps no argument info for this program"
                                        : fmt::format("the layout of '{}' is not known", binding.parameter.type));
    const ElementType type = typeName ? CLYDE_TRY(binding.context.findType(*typeName)) : *declared;
    if (declared && !haveSameLayout(type, *declared))
        return fail("{} has the type {}, not {}", binding.label, declared->name, type.name);
    if (typedValue != nullptr)
        CLYDE_TRY(checkKeys(binding.value, Table::TypedArgument));
    Result<Argument> argument = encodeValue(binding, type, typedValue != nullptr ? *typedValue : binding.value);
    if (!argument)
        argument.error().message.insert(0, binding.label + ": ");
    return argument;
}

Result<Argument> bindLocal(const Binding& binding)
{
    const Value* count = binding.value.find("local");
    const Value* bytes = binding.value.find("local_bytes");
    if ((count == nullptr) == (bytes == nullptr))
        return fail(
            "{} points to local memory: give its size, as either {{ local = COUNT }} or {{ local_bytes = BYTES }}",
            binding.label);
    CLYDE_TRY(checkKeys(binding.value, Table::LocalArgument));
    const Quantity size = CLYDE_TRY(toQuantity(count != nullptr ? *count : *bytes));
    LocalArgument argument{size.expression};
    if (!binding.loops.countersAt(0).areUsedBy(size.expression))
        argument.count =
            Number(CLYDE_TRY(evaluateCount(size, binding.context.plan.scope, "a size of local memory", 1)));
    if (count != nullptr) {
        const Result<ElementType> type = binding.context.findType({binding.parameter.type});
        if (!type)
            return fail("the size of what {} points to is not known: use {{ local_bytes = BYTES }}", binding.label);
        argument.elementSize = type->size;
    }
    return argument;
}

Result<NamedConstant> samplerMode(const Value& table, std::string_view key, std::span<const NamedConstant> modes)
{
    const std::optional<Word> name = CLYDE_TRY(wordIn(table, key));
    return name ? findConstant(modes, fmt::format("{} mode", key), *name) : modes[0];
}

Result<Argument> bindSampler(const Binding& binding)
{
    if (binding.value.kind != Value::Kind::Table)
        return fail("{} is a sampler: give it a table, as in {{ address = \"clamp_to_edge\", filter = \"nearest\" }}",
                    binding.label);
    CLYDE_TRY(checkKeys(binding.value, Table::SamplerArgument));
    const bool normalized = CLYDE_TRY(flagIn(binding.value, "normalized"));
    const NamedConstant address = CLYDE_TRY(samplerMode(binding.value, "address", addressingModes()));
    const NamedConstant filter = CLYDE_TRY(samplerMode(binding.value, "filter", filterModes()));
    if (!normalized && address.name.ends_with("repeat"))
        return fail("the address mode '{}' works only with normalized = true", address.name);
    return SamplerArgument{normalized, address.code, filter.code};
}

/// With no argument info, the form of the value tells what it is.
ParameterKind kindOfUntyped(const Binding& binding)
{
    const std::string& text = binding.value.text;
    const bool isName = binding.value.kind == Value::Kind::Text && !binding.context.plan.scope.contains(text) &&
                        !binding.loops.countersAt(0).find(text);
    return isName || binding.context.findBuffer({text}) ? ParameterKind::Buffer
                                                        : kindShownBy(binding.value).value_or(ParameterKind::Value);
}

Result<Argument> bindOne(const Binding& binding)
{
    switch (binding.isUntyped() ? kindOfUntyped(binding) : binding.parameter.kind) {
    case ParameterKind::Buffer:
    case ParameterKind::Image:
        return bindMemory(binding);
    case ParameterKind::Local:
        return bindLocal(binding);
    case ParameterKind::Sampler:
        return bindSampler(binding);
    case ParameterKind::Value:
        break;
    }
    return bindValue(binding);
}

std::string howToBind(const ParameterInfo& parameter)
{
    switch (parameter.kind) {
    case ParameterKind::Buffer:
    case ParameterKind::Image:
        return fmt::format("Add {0} = \"name\" to 'args', or declare [{1}.{0}].", parameter.name,
                           parameter.kind == ParameterKind::Image ? "images" : "buffers");
    case ParameterKind::Local:
        return fmt::format("Add {} = {{ local = 64 }} to 'args'.", parameter.name);
    case ParameterKind::Sampler:
        return fmt::format("Add {} = {{ filter = \"nearest\" }} to 'args'.", parameter.name);
    case ParameterKind::Value:
        break;
    }
    return fmt::format("Add {0} = 1 to 'args', or {0} to [params].", parameter.name);
}

/// What a parameter that `args` leaves out stands for: the buffer or param of its name.
Result<Value> implicitValue(const ParameterInfo& parameter, const StepSpec& step, const Counters& counters,
                            const PlanningContext& context)
{
    // Binding says more about a buffer that should be an image, or the reverse, than this function could.
    const auto declares = [&](const std::string& table) {
        return table == "buffers" || table == "images"
                   ? context.findBuffer({parameter.name}).has_value()
                   : context.plan.scope.contains(parameter.name) || counters.find(parameter.name);
    };
    if (bindsByName(parameter, declares))
        return Value{.kind = Value::Kind::Text, .text = parameter.name, .location = step.arguments.location};
    return tl::unexpected(
        Error{fmt::format("parameter '{}' of kernel '{}' has no argument", parameter.name, step.kernel.text),
              step.arguments.location, howToBind(parameter)});
}

Result<> checkArgumentNames(const Value& arguments, const KernelInfo& kernel)
{
    const std::vector<std::string> names = namesOf(kernel.parameters, &ParameterInfo::name);
    const bool areNamed = names.empty() || !names[0].empty();
    const bool isList = arguments.kind == Value::Kind::List;
    if (!isList && !areNamed)
        return failAt(arguments.location,
                      "the driver keeps no parameter names for this program: give the {} of '{}' as a list",
                      formatCount(names.size(), "argument"), kernel.name);
    if (isList && (arguments.items().size() > names.size() || (!areNamed && arguments.items().size() < names.size())))
        return failAt(arguments.location, "kernel '{}' takes {}, not {}", kernel.name,
                      formatCount(names.size(), "argument"), arguments.items().size());
    for (const Value& entry : arguments.entries())
        if (std::ranges::find(names, entry.key) == names.end())
            return unknownName("parameter", entry.key, names, entry.name().location);
    return {};
}

} // namespace

const Value* givenArgument(const StepSpec& step, std::size_t position, std::string_view name)
{
    return position < step.arguments.items().size() ? &step.arguments.items()[position] : step.arguments.find(name);
}

std::optional<BoundArguments> bindArguments(const StepSpec& step, const KernelInfo& kernel, const LoopNest& loops,
                                            PlanningContext& context)
{
    if (!context.accept(checkArgumentNames(step.arguments, kernel)))
        return std::nullopt;
    BoundArguments bound;
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        const ParameterInfo& parameter = kernel.parameters[i];
        const Value* given = givenArgument(step, i, parameter.name);
        const Result<Value> value =
            given != nullptr ? *given : implicitValue(parameter, step, loops.countersAt(0), context);
        if (!context.accept(value))
            continue;
        const std::string label =
            parameter.name.empty() ? fmt::format("argument {}", i + 1) : fmt::format("parameter '{}'", parameter.name);
        Result<Argument> argument = locatedAt(value->location, bindOne({parameter, label, *value, loops, context}));
        if (context.accept(argument)) {
            bound.arguments.push_back(std::move(*argument));
            bound.locations.push_back(value->location);
        }
    }
    return bound.arguments.size() == kernel.parameters.size() ? std::optional(std::move(bound)) : std::nullopt;
}

Result<> checkKeys(const Value& table, Table kind)
{
    for (const Value& entry : table.entries())
        if (!findKey(kind, entry.key))
            return unknownName("key", entry.key, keysOf(kind), entry.name().location);
    return {};
}

Result<std::optional<Word>> wordIn(const Value& table, std::string_view key)
{
    const Value* value = table.find(key);
    if (value != nullptr && value->kind != Value::Kind::Text)
        return failAt(value->location, "'{}' must be a string, not {}", key, value->kindName());
    return value != nullptr ? std::optional(Word{value->text, value->location}) : std::nullopt;
}

Result<bool> flagIn(const Value& table, std::string_view key)
{
    const Value* value = table.find(key);
    if (value != nullptr && value->kind != Value::Kind::Boolean)
        return failAt(value->location, "'{}' must be true or false, not {}", key, value->kindName());
    return value != nullptr && value->number != Number(0);
}

} // namespace clyde
