#include "diagnostics/constant_expression.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

namespace clyde {
namespace {

using Value = std::optional<std::int64_t>;

/// Evaluation recurses, so this also bounds the stack.
constexpr std::size_t maxExpressionTokens = 2'000;

struct BinaryOperator {
    std::string_view text;
    int precedence;
    std::int64_t (*apply)(std::int64_t, std::int64_t);
};

#define CLYDE_OPERATOR(symbol, precedence)                                                                             \
    BinaryOperator                                                                                                     \
    {                                                                                                                  \
#symbol, precedence, [](std::int64_t a, std::int64_t b) -> std::int64_t { return a symbol b; }                 \
    }
constexpr BinaryOperator binaryOperators[] = {
    CLYDE_OPERATOR(||, 1), CLYDE_OPERATOR(&&, 2), CLYDE_OPERATOR(==, 6), CLYDE_OPERATOR(!=, 6), CLYDE_OPERATOR(<=, 7),
    CLYDE_OPERATOR(>=, 7), CLYDE_OPERATOR(<<, 8), CLYDE_OPERATOR(>>, 8), CLYDE_OPERATOR(|, 3),  CLYDE_OPERATOR(^, 4),
    CLYDE_OPERATOR(&, 5),  CLYDE_OPERATOR(<, 7),  CLYDE_OPERATOR(>, 7),  CLYDE_OPERATOR(+, 9),  CLYDE_OPERATOR(-, 9),
    CLYDE_OPERATOR(*, 10), CLYDE_OPERATOR(/, 10), CLYDE_OPERATOR(%, 10)};
#undef CLYDE_OPERATOR

/// Values beyond 32 bits count as unknown, so that no operator can overflow.
Value bounded(std::int64_t value)
{
    return value >= -INT32_MAX && value <= INT32_MAX ? Value(value) : std::nullopt;
}

Value applyOperator(const BinaryOperator& op, Value a, Value b)
{
    if (op.text == "&&" && (a == 0 || b == 0))
        return 0;
    if (op.text == "||" && (a.value_or(0) != 0 || b.value_or(0) != 0))
        return 1;
    const bool divides = op.text == "/" || op.text == "%";
    const bool shifts = op.text == "<<" || op.text == ">>";
    if (!a || !b || (divides && *b == 0) || (shifts && (*b < 0 || *b > 31)))
        return std::nullopt;
    return bounded(op.apply(*a, *b));
}

class ConstantParser {
public:
    explicit ConstantParser(std::span<const Token> tokens) : m_rest(tokens) {}

    Value evaluate()
    {
        const Value value = conditional();
        const bool reliable = m_rest.empty() && !m_malformed && !(m_sawUnsigned && m_sawNegative);
        return reliable ? value : std::nullopt;
    }

private:
    bool isNext(std::string_view symbol) const
    {
        return m_rest.size() >= symbol.size() && std::ranges::equal(symbol, m_rest.first(symbol.size()), {}, {},
                                                                    [](const Token& token) { return token.text[0]; });
    }

    bool accept(std::string_view symbol)
    {
        const bool found = isNext(symbol);
        m_rest = m_rest.subspan(found ? symbol.size() : 0);
        return found;
    }

    Value noted(Value value)
    {
        m_sawNegative |= value.value_or(0) < 0;
        return value;
    }

    Value conditional()
    {
        const Value condition = binary(1);
        if (!accept("?"))
            return condition;
        const Value yes = conditional();
        m_malformed |= !accept(":");
        const Value no = conditional();
        return !condition ? std::nullopt : *condition != 0 ? yes : no;
    }

    Value binary(int lowest)
    {
        for (Value left = noted(unary());;) {
            const auto* op =
                std::ranges::find_if(binaryOperators, [this](const auto& known) { return isNext(known.text); });
            if (op == std::end(binaryOperators) || op->precedence < lowest)
                return left;
            accept(op->text);
            left = noted(applyOperator(*op, left, binary(op->precedence + 1)));
        }
    }

    Value unary()
    {
        if (accept("(")) {
            const Value value = conditional();
            m_malformed |= !accept(")");
            return value;
        }
        if (m_rest.empty()) {
            m_malformed = true;
            return std::nullopt;
        }
        const Token& token = m_rest.front();
        m_rest = m_rest.subspan(1);
        if (token.kind != Token::Kind::Punctuation)
            return token.kind == Token::Kind::Number ? number(token.text) : std::nullopt;
        const Value value = unary();
        m_malformed |= token.text.find_first_of("!~+-") != 0;
        if (!value)
            return value;
        return bounded(token.text == "!"   ? !*value
                       : token.text == "~" ? ~*value
                       : token.text == "-" ? -*value
                                           : *value);
    }

    Value number(std::string_view text)
    {
        m_sawUnsigned |= text.find_first_of("uU") != std::string_view::npos;
        const bool hex = text.starts_with("0x") || text.starts_with("0X");
        const std::string_view digits = text.substr(0, text.find_first_of("uUlL")).substr(hex ? 2 : 0);
        std::int64_t value = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value,
                                                  hex              ? 16
                                                  : text[0] == '0' ? 8
                                                                   : 10);
        return error == std::errc() && end == digits.end() ? bounded(value) : std::nullopt;
    }

    std::span<const Token> m_rest;
    bool m_malformed = false;
    bool m_sawUnsigned = false;
    bool m_sawNegative = false;
};

} // namespace

std::optional<std::int64_t> evaluateConstant(std::span<const Token> tokens)
{
    return tokens.size() > maxExpressionTokens ? std::nullopt : ConstantParser(tokens).evaluate();
}

} // namespace clyde
