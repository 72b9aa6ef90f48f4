#include "experiment/expression.h"

#include "base/text.h"
#include "experiment/expression_parser.h"
#include "experiment/suggestion.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>

namespace clyde {
namespace {

/// Names that stand for these values unless the scope has its own.
const Scope& builtinConstants()
{
    static const Scope constants{
        {"true", 1},
        {"false", 0},
        {"pi", std::numbers::pi},
        {"M_PI", std::numbers::pi},
        {"M_E", std::numbers::e},
        {"INFINITY", HUGE_VAL},
        {"NAN", std::nan("")},
        {"FLT_MAX", double(FLT_MAX)},
        {"FLT_MIN", double(FLT_MIN)},
        {"FLT_EPSILON", double(FLT_EPSILON)},
        {"INT_MIN", INT32_MIN},
        {"INT_MAX", INT32_MAX},
        {"UINT_MAX", UINT32_MAX},
        {"LONG_MIN", INT64_MIN},
        {"LONG_MAX", INT64_MAX},
        {"ULONG_MAX", UINT64_MAX},
    };
    return constants;
}

Result<Number> lookUp(const std::string& name, const Scope& scope, const Counters* counters)
{
    if (const std::optional<std::uint64_t> pass = counters ? counters->find(name) : std::nullopt)
        return Number(*pass);
    for (const Scope* names : {&scope, &builtinConstants()})
        if (const auto found = names->find(name); found != names->end())
            return found->second;
    if (name == "iteration")
        return fail("'iteration' is known only in the sizes and arguments of a step");
    if (BufferSize::named(name))
        return fail("{} is not known before the buffers are made", name);
    std::vector<std::string> known = namesOf(scope, &Scope::value_type::first);
    for (const Counters::Named& counter : counters ? counters->named : std::vector<Counters::Named>())
        known.push_back(counter.name);
    return unknownName("name", name, known);
}

Result<Number> execute(const ExpressionCode& code, const Scope& scope, const Counters* counters, bool truncates)
{
    std::vector<Operand> stack;
    stack.reserve(8);
    for (std::size_t next = 0; next < code.instructions.size();) {
        const Instruction& instruction = code.instructions[next++];
        switch (instruction.kind) {
        case Instruction::Kind::Constant:
            stack.push_back(Operand::of(instruction.constant));
            break;
        case Instruction::Kind::Name:
            stack.push_back(Operand::of(CLYDE_TRY(lookUp(code.names[instruction.index], scope, counters))));
            break;
        case Instruction::Kind::Apply: {
            const std::size_t first = stack.size() - instruction.operation->arity;
            stack[first] = CLYDE_TRY(applyOperation(*instruction.operation, &stack[first]));
            stack.resize(first + 1);
            if (Operand& result = stack.back(); truncates && result.denominator > 1)
                result = {result.numerator / result.denominator};
            break;
        }
        case Instruction::Kind::JumpIfFalse:
            next = stack.back().isTrue() ? next : instruction.index;
            stack.pop_back();
            break;
        case Instruction::Kind::Jump:
            next = instruction.index;
            break;
        }
    }
    return stack.back().toNumber();
}

} // namespace

std::optional<std::uint64_t> Counters::find(std::string_view name) const
{
    if (name == "iteration")
        return iteration;
    const auto found = std::ranges::find(named, name, &Named::name);
    return found == named.end() ? std::nullopt : std::optional(found->pass);
}

bool Counters::areUsedBy(const Expression& expression) const
{
    return std::ranges::any_of(expression.names(), [this](const std::string& name) { return find(name).has_value(); });
}

std::string Counters::describe() const
{
    std::string text;
    for (const Named& counter : named)
        text += fmt::format("{}{} {}", text.empty() ? "" : ", ", counter.name, counter.pass);
    if (named.empty() || named.back().pass != iteration)
        text += fmt::format("{}iteration {}", text.empty() ? "" : ", ", iteration);
    return text;
}

std::optional<BufferSize> BufferSize::named(std::string_view name)
{
    if (!name.ends_with(')'))
        return std::nullopt;
    const std::string inner(name.substr(name.find('(') + 1, name.size() - name.find('(') - 2));
    const std::size_t comma = inner.find(',');
    return BufferSize{inner.substr(0, comma),
                      comma == std::string::npos ? std::nullopt : std::optional(std::stoll(inner.substr(comma + 1)))};
}

std::string BufferSize::text() const
{
    return axis ? fmt::format("shape({}, {})", buffer, *axis) : fmt::format("len({})", buffer);
}

struct Expression::Program {
    std::string text;
    ExpressionCode code;
};

Expression::Expression(const Number& constant)
    : m_program(std::make_shared<Program>(
          Program{constant.toString(), {{{Instruction::Kind::Constant, 0, nullptr, constant}}, {}}}))
{
}

Result<Expression> Expression::parse(std::string_view text)
{
    ExpressionCode code = CLYDE_TRY(compileExpression(text));
    Expression expression;
    expression.m_program = std::make_shared<Program>(Program{std::string(trimmed(text)), std::move(code)});
    return expression;
}

const std::string& Expression::text() const
{
    return m_program->text;
}

const std::vector<std::string>& Expression::names() const
{
    return m_program->code.names;
}

bool Expression::uses(std::string_view name) const
{
    return std::ranges::find(names(), name) != names().end();
}

Result<Number> Expression::evaluate(const Scope& scope, const Counters* counters) const
{
    return execute(m_program->code, scope, counters, false);
}

Result<Number> Expression::evaluateAsC(const Scope& scope) const
{
    return execute(m_program->code, scope, nullptr, true);
}

} // namespace clyde
