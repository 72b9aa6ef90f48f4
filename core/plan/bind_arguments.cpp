#include "plan/bind_arguments.h"

#include "base/units.h"
#include "experiment/suggestion.h"
#include "plan/element_values.h"
#include "plan/image_formats.h"
#include "plan/scope.h"

#include <algorithm>
#include <array>

namespace clyde {
namespace {

const std::vector<std::string> samplerKeys{"normalized", "address", "filter"};

/// Tries the first passes and the last. evaluateLaunch() checks the rest, each before its launch.
Result<> checkVarying(const VaryingColumn& varying, const Binding& binding)
{
    constexpr std::uint64_t mostTried = 4096;
    for (std::uint64_t pass = 0; pass < std::min(binding.iterations, mostTried + 1); ++pass) {
        const std::uint64_t iteration = pass == mostTried ? binding.iterations - 1 : pass;
        std::array<std::byte, sizeof(double)> trial{};
        Result<> stored = varying.value.evaluate(binding.context.plan.scope, iteration).and_then([&](const Number& n) {
            return storeScalar(varying.column.scalar, n, trial.data());
        });
        if (!stored)
            return fail("{} (in iteration {})", stored.error().message, iteration);
    }
    return {};
}

Result<Argument> encodeValue(const Binding& binding, const ElementType& type, const Value& value)
{
    if (type.isStruct() && value.kind != Value::Kind::Table && value.kind != Value::Kind::List)
        return fail("a {} takes a table of its fields, as in {{ {} = 0 }}", type.name, type.fields[0].name);
    if (value.kind == Value::Kind::Table && !type.isStruct() && (type.width == 1 || value.entries.empty()))
        return fail("a {} takes a number, an expression or, if it is a vector, a list; not a table", type.name);
    if (!binding.context.plan.scope.contains(value.text) && binding.context.findBuffer({value.text}))
        return fail("'{}' is a buffer, but the kernel takes one {} by value", value.text, type.name);
    ElementValues values(type, binding.context.plan.scope);
    ValueArgument argument{std::vector<std::uint8_t>(type.size)};
    const std::vector<ColumnValue> matches = CLYDE_TRY(values.match(value));
    for (const ColumnValue& given : matches) {
        const Quantity quantity = CLYDE_TRY(toQuantity(*given.value));
        if (quantity.expression.uses("iteration")) {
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
        CLYDE_TRY(checkKeys(binding.value, {"value", "type"}));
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
    CLYDE_TRY(checkKeys(binding.value, {"local", "local_bytes"}));
    const Quantity size = CLYDE_TRY(toQuantity(count != nullptr ? *count : *bytes));
    LocalArgument argument{size.expression};
    if (!size.expression.uses("iteration"))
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
    CLYDE_TRY(checkKeys(binding.value, samplerKeys));
    const bool normalized = CLYDE_TRY(flagIn(binding.value, "normalized"));
    const NamedConstant address = CLYDE_TRY(samplerMode(binding.value, "address", addressingModes()));
    const NamedConstant filter = CLYDE_TRY(samplerMode(binding.value, "filter", filterModes()));
    if (!normalized && address.name.ends_with("repeat"))
        return fail("the address mode '{}' works only with normalized = true", address.name);
    return SamplerArgument{normalized, address.code, filter.code};
}

/// With no argument info, the form of the value tells what it is.
Result<Argument> bindUntyped(const Binding& binding)
{
    const auto has = [&](const std::string& key) { return binding.value.find(key) != nullptr; };
    const bool isName =
        binding.value.kind == Value::Kind::Text && !binding.context.plan.scope.contains(binding.value.text);
    if (isName || has("buffer") || has("null") || binding.context.findBuffer({binding.value.text}))
        return bindMemory(binding);
    if (has("local") || has("local_bytes"))
        return bindLocal(binding);
    return std::ranges::any_of(samplerKeys, has) ? bindSampler(binding) : bindValue(binding);
}

Result<Argument> bindOne(const Binding& binding)
{
    if (binding.isUntyped())
        return bindUntyped(binding);
    if (binding.parameter.isSampler())
        return bindSampler(binding);
    if (binding.parameter.space == AddressSpace::Local)
        return bindLocal(binding);
    return binding.parameter.isPointer || binding.parameter.isImage() ? bindMemory(binding) : bindValue(binding);
}

/// What a parameter that `args` leaves out stands for: the buffer or param of its name.
Result<Value> implicitValue(const ParameterInfo& parameter, const StepSpec& step, const PlanningContext& context)
{
    const bool isLocal = parameter.space == AddressSpace::Local;
    const bool isMemory = !isLocal && (parameter.isPointer || parameter.isImage());
    const bool isValue = !isLocal && !isMemory && !parameter.isSampler();
    if ((isMemory && context.findBuffer({parameter.name})) ||
        (isValue && (context.plan.scope.contains(parameter.name) || parameter.name == "iteration")))
        return Value{Value::Kind::Text, {}, parameter.name, {}, {}, step.arguments.location};
    const std::string_view example = isLocal    ? "{ local = 64 }"
                                     : isMemory ? "\"name\""
                                     : isValue  ? "1"
                                                : "{ filter = \"nearest\" }";
    std::string help = fmt::format("Add {} = {} to 'args'", parameter.name, example);
    if (isMemory)
        help += fmt::format(", or declare [{}.{}]", parameter.isImage() ? "images" : "buffers", parameter.name);
    if (isValue)
        help += fmt::format(", or {} to [params]", parameter.name);
    return tl::unexpected(
        Error{fmt::format("parameter '{}' of kernel '{}' has no argument", parameter.name, step.kernel.text),
              step.arguments.location, help + "."});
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
    if (isList && (arguments.items.size() > names.size() || (!areNamed && arguments.items.size() < names.size())))
        return failAt(arguments.location, "kernel '{}' takes {}, not {}", kernel.name,
                      formatCount(names.size(), "argument"), arguments.items.size());
    for (const Entry& entry : arguments.entries)
        if (std::ranges::find(names, entry.key.text) == names.end())
            return unknownName("parameter", entry.key.text, names, entry.key.location);
    return {};
}

} // namespace

const Value* givenArgument(const StepSpec& step, std::size_t position, std::string_view name)
{
    return position < step.arguments.items.size() ? &step.arguments.items[position] : step.arguments.find(name);
}

std::optional<BoundArguments> bindArguments(const StepSpec& step, const KernelInfo& kernel, std::uint64_t iterations,
                                            PlanningContext& context)
{
    if (!context.accept(checkArgumentNames(step.arguments, kernel)))
        return std::nullopt;
    BoundArguments bound;
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        const ParameterInfo& parameter = kernel.parameters[i];
        const Value* given = givenArgument(step, i, parameter.name);
        const Result<Value> value = given != nullptr ? *given : implicitValue(parameter, step, context);
        if (!context.accept(value))
            continue;
        const std::string label =
            parameter.name.empty() ? fmt::format("argument {}", i + 1) : fmt::format("parameter '{}'", parameter.name);
        Result<Argument> argument =
            locatedAt(value->location, bindOne({parameter, label, *value, iterations, context}));
        if (context.accept(argument)) {
            bound.arguments.push_back(std::move(*argument));
            bound.locations.push_back(value->location);
        }
    }
    return bound.arguments.size() == kernel.parameters.size() ? std::optional(std::move(bound)) : std::nullopt;
}

Result<> checkKeys(const Value& table, const std::vector<std::string>& keys)
{
    for (const Entry& entry : table.entries)
        if (std::ranges::find(keys, entry.key.text) == keys.end())
            return unknownName("key", entry.key.text, keys, entry.key.location);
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
