#include "experiment/expression_parser.h"

#include "base/text.h"
#include "experiment/expression.h"
#include "experiment/suggestion.h"
#include "source/c_tokens.h"

#include <algorithm>
#include <cctype>
#include <optional>

namespace clyde {
namespace {

constexpr int maxExpressionNesting = 200;
constexpr std::size_t maxExpressionLength = 64 << 10;

bool isWordCharacter(char c)
{
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
}

bool startsNumber(std::string_view text)
{
    return text.find_first_of("0123456789.") == 0;
}

/// Reads a C literal. Its suffix changes nothing.
Result<Number> parseLiteral(std::string_view word)
{
    std::string digits = replaceAll(lowerCase(word), "_", "");
    const bool isHex = digits.starts_with("0x");
    const bool isReal = !isHex && digits.find_first_of(".efh") != std::string::npos;
    digits.erase(digits.find_last_not_of(isReal ? "fhl" : "ul") + 1);
    const std::optional<Number> number = Number::parse(digits);
    if (!number)
        return fail("'{}' is not a number in the range of long, ulong or double", word);
    if (isReal)
        return Number(number->toDouble());
    if (!number->isInteger())
        return fail("{} overflows: it does not fit in 64 bits", word);
    if (!isHex && digits.size() > 1 && digits.starts_with('0'))
        return fail("{} would be octal in C: leave out the leading zero", word);
    return *number;
}

class ExpressionParser {
public:
    explicit ExpressionParser(std::string_view text) : m_rest(trimmed(text)) {}

    Result<ExpressionCode> parse()
    {
        CLYDE_TRY(conditional(0));
        if (!m_rest.empty())
            return expected("an operator");
        return std::move(m_code);
    }

private:
    using Kind = Instruction::Kind;

    tl::unexpected<Error> expected(std::string_view what) const
    {
        if (m_rest.empty())
            return fail("expected {} at the end", what);
        return fail("expected {} before '{}'", what, m_rest.substr(0, byteCount(m_rest, 20)));
    }

    bool accept(std::string_view symbol)
    {
        const bool found = m_rest.starts_with(symbol);
        if (found)
            m_rest = trimmed(m_rest.substr(symbol.size()));
        return found;
    }

    Result<> require(std::string_view symbol)
    {
        return accept(symbol) ? Result<>() : expected(fmt::format("'{}'", symbol));
    }

    std::size_t append(const Instruction& instruction)
    {
        m_code.instructions.push_back(instruction);
        return m_code.instructions.size() - 1;
    }

    void appendConstant(const Number& constant) { append({Kind::Constant, 0, nullptr, constant}); }
    void landJump(std::size_t jump) { m_code.instructions[jump].index = m_code.instructions.size(); }

    /// Evaluates one of two branches, by the value on top of the stack.
    template <typename Then, typename Else>
    Result<> branch(Then then, Else otherwise)
    {
        const std::size_t toElse = append({Kind::JumpIfFalse});
        CLYDE_TRY(then());
        const std::size_t toEnd = append({Kind::Jump});
        landJump(toElse);
        CLYDE_TRY(otherwise());
        landJump(toEnd);
        return {};
    }

    Result<> conditional(int depth)
    {
        CLYDE_TRY(binary(1, depth));
        if (!accept("?"))
            return {};
        return branch([&] { return conditional(depth + 1).and_then([&] { return require(":"); }); },
                      [&] { return conditional(depth + 1); });
    }

    Result<> logical(const Operation& operation, int depth)
    {
        const auto constant = [this](int value) {
            return [this, value] {
                appendConstant(value);
                return Result<>();
            };
        };
        const auto rightSide = [&] {
            return binary(operation.precedence + 1, depth).and_then([&] { return branch(constant(1), constant(0)); });
        };
        return operation.name == "&&" ? branch(rightSide, constant(0)) : branch(constant(1), rightSide);
    }

    Result<> binary(int leastPrecedence, int depth)
    {
        CLYDE_TRY(unary(depth));
        const auto operators = binaryOperators();
        for (;;) {
            if (m_rest.starts_with("**"))
                return fail("there is no '**' operator: use pow(base, exponent)");
            const auto next =
                std::ranges::find_if(operators, [&](const Operation& o) { return m_rest.starts_with(o.name); });
            if (next == operators.end() || next->precedence < leastPrecedence)
                return {};
            accept(next->name);
            if (next->apply == nullptr) {
                CLYDE_TRY(logical(*next, depth));
            } else {
                CLYDE_TRY(binary(next->precedence + 1, depth));
                append({Kind::Apply, 0, &*next});
            }
        }
    }

    Result<> unary(int depth)
    {
        if (depth > maxExpressionNesting)
            return fail("the expression is nested more than {} levels deep", maxExpressionNesting);
        for (const Operation& operation : unaryOperators())
            if (accept(operation.name))
                return unary(depth + 1).map([&] { append({Kind::Apply, 0, &operation}); });
        if (accept("("))
            return conditional(depth + 1).and_then([&] { return require(")"); });
        const std::string_view word = takeWord();
        if (word.empty())
            return expected("a number or a name");
        if (startsNumber(word))
            appendConstant(CLYDE_TRY(parseLiteral(word)));
        else if (word == "inf" || word == "nan")
            appendConstant(*Number::parse(word));
        else if (accept("("))
            return word == "len" || word == "shape" ? bufferSize(word == "shape") : call(word, depth + 1);
        else
            appendName(word);
        return {};
    }

    std::string_view takeWord()
    {
        const bool hasExponent = startsNumber(m_rest) && lowerCase(m_rest.substr(0, 2)) != "0x";
        const auto signsExponent = [&](std::size_t at) {
            return hasExponent && (m_rest[at] == '-' || m_rest[at] == '+') && std::tolower(m_rest[at - 1]) == 'e';
        };
        std::size_t size = 0;
        while (size < m_rest.size() && (isWordCharacter(m_rest[size]) || signsExponent(size)))
            ++size;
        const std::string_view word = m_rest.substr(0, size);
        accept(word);
        return word;
    }

    void appendName(std::string_view name)
    {
        const auto index = static_cast<std::size_t>(std::ranges::find(m_code.names, name) - m_code.names.begin());
        if (index == m_code.names.size())
            m_code.names.emplace_back(name);
        append({Kind::Name, index});
    }

    Result<> bufferSize(bool hasAxis)
    {
        BufferSize size{std::string(takeWord())};
        if (!isIdentifier(size.buffer))
            return fail("expected a buffer's name, as in {}", hasAxis ? "shape(x, 0)" : "len(x)");
        if (hasAxis) {
            CLYDE_TRY(require(","));
            const int sign = accept("-") ? -1 : 1;
            const std::optional<Int128> axis = Number::parse(takeWord()).value_or(Number(0.5)).toWhole();
            if (!axis || *axis > INT32_MAX)
                return fail("the axis must be a plain whole number, as in shape({}, 0)", size.buffer);
            size.axis = sign * std::int64_t(*axis);
        }
        appendName(size.text());
        return require(")");
    }

    Result<> call(std::string_view name, int depth)
    {
        const auto known = functions();
        const auto function = std::ranges::find(known, name, &Operation::name);
        if (function == known.end())
            return unknownName("function", name, namesOf(known, &Operation::name));
        std::size_t count = 0;
        for (; count == 0 || accept(","); ++count)
            CLYDE_TRY(conditional(depth));
        CLYDE_TRY(require(")"));
        const bool takesMore = name == "min" || name == "max";
        if (count < function->arity || (count > function->arity && !takesMore))
            return fail("{}() takes {} argument{}, not {}", name, function->arity, function->arity > 1 ? "s" : "",
                        count);
        for (; count >= function->arity; --count)
            append({Kind::Apply, 0, &*function});
        return {};
    }

    std::string_view m_rest;
    ExpressionCode m_code;
};

} // namespace

Result<ExpressionCode> compileExpression(std::string_view text)
{
    if (text.size() > maxExpressionLength)
        return fail("the expression is longer than the limit of {} characters", maxExpressionLength);
    return ExpressionParser(text).parse();
}

} // namespace clyde
