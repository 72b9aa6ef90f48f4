#include "trace/watch.h"

#include "base/text.h"
#include "diagnostics/macros.h"
#include "experiment/suggestion.h"
#include "trace/stepping.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace clyde {
namespace {

constexpr int maxWatchNesting = 100;
constexpr int maxWatchOperands = 10'000;

TracedValue valueOfNumber(const Number& number, Scalar real = Scalar::Float)
{
    if (number.isInteger())
        return {.type = "long", .text = number.toString(), .number = number};
    const Number rounded = real == Scalar::Double ? number : Number(double(float(number.toDouble())));
    return {.type = std::string(nameOf(real)), .text = formatScalar(real, rounded), .number = rounded};
}

Result<Number> numberOf(const TracedValue& value)
{
    if (value.number)
        return *value.number;
    return value.text == "?" ? fail("{} is uninitialised", value.name)
                             : fail("{} is a {}, not a number", value.name, value.type);
}

/// Operators and functions, over operands that are known.
class Calculation {
public:
    void append(std::string_view text) { m_text += text; }

    Result<> append(const TracedValue& operand)
    {
        const std::string name = fmt::format("value{}", m_operands.size() + 1);
        m_operands[name] = CLYDE_TRY(numberOf(operand));
        m_real = operand.type == "double" ? Scalar::Double : m_real;
        append(' ' + name + ' ');
        return {};
    }

    Result<TracedValue> result() const
    {
        return valueOfNumber(CLYDE_TRY(CLYDE_TRY(Expression::parse(m_text)).evaluateAsC(m_operands)), m_real);
    }

private:
    std::string m_text;
    Scope m_operands;
    Scalar m_real = Scalar::Float;
};

Result<TracedValue> convertedTo(Scalar scalar, const TracedValue& value)
{
    const Number number = CLYDE_TRY(numberOf(value));
    if (isFloating(scalar))
        return valueOfNumber(number.toDouble(), scalar == Scalar::Double ? scalar : Scalar::Float);
    const std::optional<Int128> whole = (number.isInteger() ? number : std::trunc(number.toDouble())).toWhole();
    if (!whole)
        return fail("{} does not fit in {}", value.text, nameOf(scalar));
    const auto [least, most] = integerLimits(scalar);
    const Int128 range = most - least + 1;
    return valueOfNumber(scalar == Scalar::Bool ? Int128(number.toDouble() != 0)
                                                : ((*whole - least) % range + range) % range + least);
}

struct WatchPlace {
    const GroupTrace& trace;
    Cursor cursor;
    std::size_t frame;
    const PlainMacros& macros;
    int operandsLeft = maxWatchOperands;
};

class WatchReader {
public:
    WatchReader(WatchPlace& place, std::string_view text, int depth)
        : m_place(place), m_text(text), m_tokens(tokenize(text)), m_depth(depth)
    {
    }

    Result<TracedValue> read()
    {
        TracedValue value = CLYDE_TRY(expression());
        return m_next < m_tokens.size() ? expected("an operator") : Result<TracedValue>(std::move(value));
    }

private:
    std::string_view peek(std::size_t ahead = 0) const
    {
        return m_next + ahead < m_tokens.size() ? m_tokens[m_next + ahead].text : "";
    }

    bool accept(std::string_view text)
    {
        const bool found = peek() == text;
        m_next += found ? 1 : 0;
        return found;
    }

    tl::unexpected<Error> expected(std::string_view what) const
    {
        return peek().empty() ? fail("expected {} at the end", what) : fail("expected {} before '{}'", what, peek());
    }

    std::string textFrom(std::size_t first) const
    {
        const Token& last = m_tokens[m_next - 1];
        return std::string(m_text.substr(0, last.offset + last.text.size()).substr(m_tokens[first].offset));
    }

    std::string_view takeOperator()
    {
        const std::string pair = std::string(peek()) + std::string(peek(1));
        const std::size_t tokens = isAmong(pair, {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"})   ? 2
                                   : peek().size() == 1 && peek().find_first_of("+-*/%<>&|^?:") == 0 ? 1
                                                                                                     : 0;
        const std::size_t offset = tokens > 0 ? m_tokens[m_next].offset : 0;
        m_next += tokens;
        return m_text.substr(offset, tokens);
    }

    Result<TracedValue> expression()
    {
        TracedValue first = CLYDE_TRY(operand());
        std::string_view symbol = takeOperator();
        if (symbol.empty())
            return first;
        Calculation calculation;
        CLYDE_TRY(calculation.append(first));
        for (; !symbol.empty(); symbol = takeOperator()) {
            calculation.append(symbol);
            CLYDE_TRY(calculation.append(CLYDE_TRY(operand())));
        }
        return calculation.result();
    }

    Result<TracedValue> enclosed(std::string_view closer)
    {
        TracedValue value = CLYDE_TRY(expression());
        return accept(closer) ? Result<TracedValue>(std::move(value)) : expected(fmt::format("'{}'", closer));
    }

    Result<TracedValue> operand()
    {
        if (++m_depth > maxWatchNesting || --m_place.operandsLeft < 0)
            return fail("the expression is too long or too deeply nested");
        const std::size_t first = m_next;
        TracedValue value = CLYDE_TRY(prefixed());
        for (value.name = textFrom(first);; value.name = textFrom(first)) {
            if (accept("["))
                value = CLYDE_TRY(elementOf(value, CLYDE_TRY(enclosed("]"))));
            else if (accept("."))
                value = CLYDE_TRY(memberOf(value));
            else if (peek(1) == ">" && accept("-") && accept(">"))
                value = CLYDE_TRY(memberOf(CLYDE_TRY(elementOf(value, valueOfNumber(0)))));
            else
                break;
        }
        --m_depth;
        return value;
    }

    Result<TracedValue> prefixed()
    {
        const std::string_view word = peek();
        if (const auto type = builtinType(peek(1)); type && type->width == 1 && word == "(" && peek(2) == ")") {
            m_next += 3;
            return convertedTo(type->scalar, CLYDE_TRY(operand()));
        }
        if (accept("("))
            return enclosed(")");
        if (accept("*"))
            return elementOf(CLYDE_TRY(operand()), valueOfNumber(0));
        Calculation calculation;
        calculation.append(word);
        if (accept("-") || accept("+") || accept("!") || accept("~"))
            return calculation.append(CLYDE_TRY(operand())).and_then([&] { return calculation.result(); });
        if (word.empty() || (m_tokens[m_next].kind != Token::Kind::Number && !isIdentifier(word)))
            return expected("a number or a name");
        ++m_next;
        return !isIdentifier(word) ? calculation.result() : accept("(") ? call(word) : named(word);
    }

    Result<TracedValue> named(std::string_view name)
    {
        if (std::optional<TracedValue> variable = variableAt(m_place.trace, m_place.cursor, m_place.frame, name))
            return std::move(*variable);
        if (const auto macro = m_place.macros.find(name); macro != m_place.macros.end())
            return WatchReader(m_place, macro->second, m_depth).read();
        if (const Result<Number> constant = CLYDE_TRY(Expression::parse(name)).evaluate({}))
            return valueOfNumber(*constant);
        return fail("{} is not in scope here", name);
    }

    Result<TracedValue> call(std::string_view name)
    {
        if (name.starts_with("get_"))
            return workItemFact(name, CLYDE_TRY(numberOf(CLYDE_TRY(enclosed(")")))));
        Calculation calculation;
        calculation.append(name.substr(isAmong(name, {"fabs", "fmin", "fmax"}) ? 1 : 0));
        for (const char* before = "("; *before == '(' || accept(","); before = ",") {
            calculation.append(before);
            CLYDE_TRY(calculation.append(CLYDE_TRY(expression())));
        }
        calculation.append(")");
        return accept(")") ? calculation.result() : expected("')'");
    }

    Result<TracedValue> workItemFact(std::string_view name, const Number& axis) const
    {
        const GroupTrace& trace = m_place.trace;
        const std::map<std::string_view, Id3> facts{{"get_global_id", trace.globalIdOf(m_place.cursor.item)},
                                                    {"get_local_id", trace.localIdOf(m_place.cursor.item)},
                                                    {"get_group_id", trace.group},
                                                    {"get_global_size", trace.launch.global},
                                                    {"get_local_size", trace.size()},
                                                    {"get_num_groups", trace.launch.groupCounts()},
                                                    {"get_global_offset", trace.launch.offset}};
        if (!facts.contains(name))
            return unknownName("function", name, namesOf(facts, [](const auto& fact) { return fact.first; }));
        if (axis.toWhole().value_or(-1) < 0 || axis.toWhole() > 2)
            return fail("{}() takes 0, 1 or 2", name);
        return valueOfNumber(facts.at(name)[std::size_t(*axis.toWhole())]);
    }

    Result<TracedValue> elementOf(const TracedValue& whole, const TracedValue& subscript) const
    {
        const Number number = CLYDE_TRY(numberOf(subscript));
        if (!number.isInteger())
            return fail("the index {} is not an integer", subscript.text);
        const auto index = std::int64_t(std::clamp<Int128>(*number.toWhole(), INT64_MIN, INT64_MAX));
        if (whole.address)
            return pointeeAt(m_place.trace, m_place.cursor, whole, index);
        if (!whole.type.ends_with(']'))
            return whole.text == "?" ? tl::unexpected(numberOf(whole).error()) : fail("{} is not an array", whole.name);
        if (index < 0 || index >= std::stoll(whole.type.substr(whole.type.find('[') + 1)))
            return fail("{}[{}] is out of bounds", whole.name, index);
        if (index >= std::ssize(whole.parts))
            return fail("only the first {} values of a variable are known", mostValuesInVariable);
        return whole.parts[index];
    }

    Result<TracedValue> memberOf(const TracedValue& whole)
    {
        const auto part = std::ranges::find(whole.parts, peek(), &TracedValue::name);
        if (part == whole.parts.end())
            return fail("a {} has no member '{}'", whole.type, peek());
        ++m_next;
        return *part;
    }

    WatchPlace& m_place;
    std::string_view m_text;
    std::vector<Token> m_tokens;
    std::size_t m_next = 0;
    int m_depth;
};

} // namespace

PlainMacros plainMacrosOf(const ProgramSource& source)
{
    ProgramIndex index(source);
    const WrittenMacros written(index);
    PlainMacros macros;
    std::set<std::string_view> ambiguous;
    for (const Macro& macro : written.all()) {
        if (macro.takesArguments || macro.body.empty())
            continue;
        const std::string text(macro.body.front().text.begin(), macro.body.back().text.end());
        if (macros.emplace(macro.name, text).first->second != text)
            ambiguous.insert(macro.name);
    }
    std::erase_if(macros, [&](const auto& macro) { return ambiguous.contains(macro.first); });
    for (const Define& define : source.defines)
        macros[define.name] = define.value;
    return macros;
}

Result<TracedValue> evaluateWatch(const GroupTrace& trace, Cursor cursor, std::size_t frame,
                                  std::string_view expression, const PlainMacros& macros)
{
    WatchPlace place{trace, cursor, frame, macros};
    TracedValue value = CLYDE_TRY(WatchReader(place, expression, 0).read());
    value.name = expression;
    return value;
}

std::vector<std::optional<TracedValue>> valueAcrossGroup(const GroupTrace& trace, Cursor cursor,
                                                         std::string_view expression, const PlainMacros& macros)
{
    std::vector<std::optional<TracedValue>> values(trace.items.size());
    for (std::uint32_t item = 0; item < values.size(); ++item)
        if (const std::optional<Cursor> matching = matchingStop(trace, cursor, item))
            if (Result<TracedValue> value = evaluateWatch(trace, *matching, 0, expression, macros))
                values[item] = std::move(*value);
    return values;
}

} // namespace clyde
