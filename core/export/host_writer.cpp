#include "export/host_writer.h"
#include <fmt/ranges.h>

#include "base/text.h"
#include "plan/buffer_sizes.h"

namespace clyde::host {

Writer::Writer(const Experiment& experiment, const Plan& plan, const BuiltProgram& program, HostLanguage language)
    : experiment(experiment), plan(plan), program(program), types(language, names),
      translator(language, [this](const std::string& name) { return lookUp(name); }), constants(language, 1),
      body(language, 1)
{
    for (const BufferPlan& buffer : plan.buffers)
        onHost.push_back(names.variable(buffer.name));
    for (const BufferPlan& buffer : plan.buffers)
        onDevice.push_back(names.variable(buffer.name + (buffer.image ? "_image" : "_buffer")));
}

std::optional<Variable> Writer::lookUp(const std::string& name)
{
    if (name == "iteration")
        return iteration.empty() ? std::nullopt : std::optional(Variable{iteration});
    if (counters.contains(name))
        return Variable{counters.at(name)};
    const Result<Number> value = plan.scope.contains(name) ? plan.scope.at(name) : measureBuffer(name, plan);
    if (!value)
        return std::nullopt;
    if (const auto known = m_variables.find(name); known != m_variables.end())
        return known->second;
    const Number& number = *value;
    const std::string wish = replaceAll(replaceAll(replaceAll(name, "device.", ""), ")", ""), " ", "");
    const Variable variable{names.variable(wish), number.isInteger(), number};
    const char* type = !number.isInteger() ? "double" : number.toWhole() > INT64_MAX ? "std::uint64_t" : "std::int64_t";
    constants.say({"const {0} {1} = {2};", "{1} = {2}"}, type, variable.name, definitionOf(name, number));
    return m_variables[name] = variable;
}

std::string Writer::definitionOf(const std::string& name, const Number& value)
{
    if (name.starts_with("device.")) {
        const bool isAxis = name.starts_with("device.max_work_item_size");
        const std::string query = isAxis                           ? "max_work_item_sizes"
                                  : name == "device.compute_units" ? "max_compute_units"
                                                                   : name.substr(name.find('.') + 1);
        return body.format({"device.getInfo<CL_DEVICE_{0}>(){2}", "device.{1}{2}"}, upperCase(query), query,
                           isAxis ? fmt::format("[{}]", name.back() - 'x') : "");
    }
    Expression definition(value);
    if (const std::optional<BufferSize> size = BufferSize::named(name)) {
        const std::size_t buffer =
            std::ranges::find(plan.buffers, size->buffer, &BufferPlan::name) - plan.buffers.begin();
        const std::vector<Expression> shape = shapeOf(buffer);
        definition = size->axis ? shape[(*size->axis + std::ssize(shape)) % shape.size()] : countOf(buffer);
    }
    for (const ParamSpec& param : experiment.params)
        if (param.name.text == name)
            definition = param.value.expression;
    for (const DefineSpec& define : experiment.defines)
        if (const auto* quantity = std::get_if<Quantity>(&define.value); quantity && define.name.text == name)
            definition = quantity->expression;
    return value.isInteger() ? translator.whole(definition) : translator.real(definition);
}

std::string Writer::number(Scalar scalar, const Expression& value, bool cast)
{
    const std::string text = isFloating(scalar) ? translator.real(value) : translator.whole(value);
    if (body.isCpp() && scalar == Scalar::Half)
        return fmt::format("to_half({})", text);
    // Braces refuse any conversion that might lose something.
    const bool isSafeInBraces = Number::parse(text) && (text.size() < 8 || !isFloating(scalar));
    return cast || (body.isCpp() && !isSafeInBraces) ? fmt::format("{}({})", types.nameOf(scalar), text) : text;
}

std::string Writer::element(const ElementType& type, std::span<const Value* const> components)
{
    std::vector<std::string> texts;
    for (const Value* component : components)
        texts.push_back(number(type.scalar, expressionOf(*component)));
    if (type.width == 3 && !body.isCpp())
        texts.emplace_back("0");
    return type.width == 1 ? texts[0] : body.format({"{{{{{}}}}}", "[{}]"}, commaList(texts));
}

std::vector<Expression> Writer::shapeOf(std::size_t buffer) const
{
    std::vector<Expression> sizes;
    for (const Quantity& size : experiment.buffers[buffer].shape)
        sizes.push_back(size.expression);
    if (sizes.empty())
        for (const std::uint64_t size : plan.buffers[buffer].contents.shape)
            sizes.emplace_back(size);
    return sizes;
}

Expression Writer::countOf(std::size_t buffer) const
{
    std::vector<std::string> factors;
    for (const Expression& size : shapeOf(buffer))
        factors.push_back('(' + size.text() + ')');
    return Expression::parse(fmt::format("{}", fmt::join(factors, " * ")))
        .value_or(Number(plan.buffers[buffer].contents.count()));
}

std::string Writer::addFile(const std::string& stem, std::string_view extension, Bytes contents)
{
    std::string path = stem + std::string(extension);
    for (int number = 2; std::ranges::count(files, path, &HostFile::path) > 0; ++number)
        path = fmt::format("{}_{}{}", stem, number, extension);
    files.push_back({path, std::move(contents)});
    return stringLiteral(path);
}

Expression expressionOf(const Value& value)
{
    return toQuantity(value).value_or(Quantity()).expression;
}

} // namespace clyde::host
