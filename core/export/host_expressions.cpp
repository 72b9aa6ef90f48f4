#include "export/host_expressions.h"

#include "experiment/expression_parser.h"

#include <fmt/ranges.h>

namespace clyde::host {
namespace {

/// How tightly a text binds. The languages disagree about the operators in Loose, so those always get brackets.
enum Level { Loose, Sum, Product, Signed, Atom };

struct Term {
    std::string text;
    Level level = Atom;
    bool isInteger = true;
    std::optional<Operand> value; ///< where it is the same in every iteration
    bool isNarrow = false;        ///< an `int` in C++
    bool mayBeNegative = true;

    std::string at(int least) const { return level >= least ? text : '(' + text + ')'; }
};

struct Quotient {
    Term top;
    std::optional<Term> bottom; ///< both are integers then
};

bool fitsIn(const std::optional<Operand>& value, Int128 greatest)
{
    return value && value->numerator >= -greatest && value->numerator <= greatest;
}

/// The value of an operator or function of terms, if theirs are known and it has one.
std::optional<Operand> valueOf(std::string_view name, const std::vector<Term>& terms)
{
    std::vector<Operand> values;
    for (const Term& term : terms)
        if (term.value)
            values.push_back(*term.value);
    for (const auto table : {unaryOperators(), binaryOperators(), functions()})
        for (const Operation& operation : table)
            if (operation.name == name && operation.arity == terms.size() && values.size() == terms.size())
                if (const Result<Operand> value = applyOperation(operation, values.data()))
                    return *value;
    return std::nullopt;
}

class Translation {
public:
    Translation(const Text& text, const Translator::LookUp& lookUp, const ExpressionCode& code)
        : m_text(text), m_lookUp(lookUp), m_code(code)
    {
    }

    /// Whether a constant part leaves the range of C++'s integers.
    bool overflows() const { return m_overflows; }

    Quotient read(std::size_t begin, std::size_t end)
    {
        std::vector<Quotient> stack;
        for (std::size_t next = begin; next < end;) {
            const Instruction& instruction = m_code.instructions[next++];
            if (instruction.kind == Instruction::Kind::Constant) {
                stack.push_back({literal(instruction.constant)});
            } else if (instruction.kind == Instruction::Kind::Name) {
                stack.push_back({named(m_code.names[instruction.index])});
            } else if (instruction.kind == Instruction::Kind::Apply) {
                const std::size_t first = stack.size() - instruction.operation->arity;
                stack[first] = apply(instruction.operation->name, std::span(stack).subspan(first));
                stack.resize(first + 1);
            } else {
                const std::size_t after = m_code.instructions[instruction.index - 1].index;
                const Quotient then = read(next, instruction.index - 1);
                stack.back() = {choice(stack.back().top, plain(then), plain(read(instruction.index, after)))};
                next = after;
            }
        }
        return stack.back();
    }

    Term literal(const Number& number)
    {
        const double real = number.toDouble();
        Term term{number.toString(), std::signbit(real) ? Signed : Atom, number.isInteger(), Operand::of(number)};
        if (std::isnan(real))
            term.text = m_text.format({"NAN", "math.nan"});
        else if (std::isinf(real))
            term.text = m_text.format({"{}INFINITY", "{}math.inf"}, real < 0 ? "-" : "");
        else if (m_text.isCpp() && number.isInteger() && !fitsIn(term.value, INT64_MAX))
            term.text = real < 0 ? "INT64_MIN" : term.text + 'U';
        term.isNarrow = term.isInteger && fitsIn(term.value, INT32_MAX);
        return checked(term);
    }

    Term plain(const Quotient& q)
    {
        if (!q.bottom)
            return q.top;
        return divideReals(q.top, *q.bottom);
    }

    Term whole(const Quotient& q)
    {
        if (q.bottom)
            return infix(m_text.isCpp() ? "/" : "//", Product, q.top, *q.bottom, "/");
        return q.top.isInteger ? q.top : rounded("round", q);
    }

private:
    Term checked(Term term)
    {
        m_overflows |= term.isInteger && term.value && !fitsIn(term.value, INT64_MAX);
        if (term.value)
            term.mayBeNegative = term.value->toDouble() < 0;
        return term;
    }

    Term named(const std::string& name)
    {
        const std::optional<Variable> variable = m_lookUp(name);
        if (!variable)
            return literal(Expression::parse(name)->evaluate({}).value_or(Number()));
        Term term{variable->name, Atom, variable->isInteger};
        term.mayBeNegative = false;
        if (variable->value)
            term.value = Operand::of(*variable->value);
        return checked(term);
    }

    Term infix(std::string_view symbol, Level level, Term a, const Term& b, std::string_view operation = {})
    {
        Term term{{}, level, a.isInteger && b.isInteger, valueOf(operation.empty() ? symbol : operation, {a, b})};
        m_overflows |= a.value && b.value && !term.value;
        term.isNarrow = a.isNarrow && b.isNarrow && fitsIn(term.value, INT32_MAX);
        term.mayBeNegative = a.mayBeNegative || b.mayBeNegative || symbol == "-";
        if (m_text.isCpp() && a.isNarrow && (symbol == "<<" || symbol == ">>" || (b.isNarrow && !term.isNarrow))) {
            a = {fmt::format("std::int64_t({})", a.text)};
            term.isNarrow = false;
        }
        term.text = fmt::format("{} {} {}", a.at(level == Loose ? Product : level), symbol,
                                b.at(level == Loose ? Product : level + 1));
        return checked(term);
    }

    Term truth(std::string text, const std::optional<Operand>& value)
    {
        return {std::move(text), Loose, true, value, true, false};
    }

    Term call(const Phrase& function, bool isInteger, const std::vector<Term>& terms, std::optional<Operand> value)
    {
        std::vector<std::string> texts(terms.size());
        std::ranges::transform(terms, texts.begin(), &Term::text);
        return checked({m_text.format(function, fmt::format("{}", fmt::join(texts, ", "))), Atom, isInteger, value});
    }

    Term divideReals(Term a, const Term& b)
    {
        if (m_text.isCpp() && a.isInteger && b.isInteger)
            a = call({"double({})", ""}, false, {a}, a.value);
        a.isInteger = false;
        return infix("/", Product, a, b);
    }

    Term times(const std::optional<Term>& a, const std::optional<Term>& b)
    {
        return a && b ? infix("*", Product, *a, *b) : a ? *a : *b;
    }

    Term choice(const Term& condition, const Term& then, const Term& otherwise)
    {
        const auto value = !condition.value ? std::nullopt : condition.value->isTrue() ? then.value : otherwise.value;
        const std::string test = condition.level == Product ? condition.text + " != 0" : condition.at(Sum);
        return {m_text.format({"{0} ? {1} : {2}", "{1} if {0} else {2}"}, test, then.at(Sum), otherwise.at(Sum)),
                Loose,
                then.isInteger && otherwise.isInteger,
                value,
                then.isNarrow && otherwise.isNarrow,
                then.mayBeNegative || otherwise.mayBeNegative};
    }

    Quotient arithmetic(std::string_view symbol, const Quotient& a, const Quotient& b)
    {
        const Level level = symbol == "+" || symbol == "-" ? Sum : Product;
        if (!a.top.isInteger || !b.top.isInteger)
            return {symbol == "/" ? divideReals(plain(a), plain(b)) : infix(symbol, level, plain(a), plain(b))};
        if (symbol == "/")
            return {times(a.top, b.bottom), times(a.bottom, b.top)};
        Quotient result{symbol == "*" ? times(a.top, b.top)
                                      : infix(symbol, Sum, times(a.top, b.bottom), times(b.top, a.bottom))};
        if (a.bottom || b.bottom)
            result.bottom = times(a.bottom, b.bottom);
        return result;
    }

    Term rounded(std::string_view how, const Quotient& q)
    {
        if (!q.bottom && q.top.isInteger)
            return q.top;
        const Term real = plain(q);
        const std::optional<Operand> value = valueOf(how, {real});
        if (q.bottom && how == "ceil")
            return call({"divide_up({})", "divide_up({})"}, true, {q.top, *q.bottom}, value);
        if (q.bottom && how == "floor") {
            Term term = m_text.isCpp() ? call({"divide_down({})", ""}, true, {q.top, *q.bottom}, value) : whole(q);
            term.value = value;
            return term;
        }
        const Phrase phrase = how == "ceil"    ? Phrase{"std::int64_t(std::ceil({}))", "math.ceil({})"}
                              : how == "floor" ? Phrase{"std::int64_t(std::floor({}))", "math.floor({})"}
                              : how == "trunc" ? Phrase{"std::int64_t(std::trunc({}))", "math.trunc({})"}
                                               : Phrase{"nearest({})", "nearest({})"};
        return call(phrase, true, {real}, value);
    }

    Term extreme(std::string_view which, const Term& a, const Term& b)
    {
        const bool isInteger = a.isInteger && b.isInteger;
        const std::string cpp = fmt::format("std::{}<{}>({{}})", which, isInteger ? "std::int64_t" : "double");
        return call({cpp, std::string(which) + "({})"}, isInteger, {a, b}, valueOf(which, {a, b}));
    }

    Quotient applyUnary(std::string_view name, const Quotient& a)
    {
        if (name == "+")
            return a;
        if (name == "ceil" || name == "floor" || name == "round" || name == "trunc")
            return {rounded(name, a)};
        if (name == "!")
            return {truth(m_text.format({"{} == 0", "{} == 0"}, a.top.at(Sum)), valueOf(name, {a.top}))};
        if (name == "-" || name == "~") {
            const Term term = name == "-" ? a.top : whole(a);
            // A literal is never the least `int`, so these cannot overflow.
            return {checked({std::string(name) + term.at(Atom), Signed, term.isInteger, valueOf(name, {term}),
                             term.isNarrow}),
                    name == "-" ? a.bottom : std::nullopt};
        }
        if (name == "abs") {
            const auto size = [this](const Term& term) {
                Term result = call({"std::abs({})", "abs({})"}, term.isInteger, {term}, valueOf("abs", {term}));
                result.isNarrow = term.isNarrow;
                return result;
            };
            return {size(a.top), a.bottom ? std::optional(size(*a.bottom)) : std::nullopt};
        }
        const Term real = plain(a);
        const std::string python = name == "exp2" ? "math.pow(2, {})" : fmt::format("math.{}({{}})", name);
        return {call({fmt::format("std::{}({{}})", name), python}, false, {real}, valueOf(name, {real}))};
    }

    Quotient apply(std::string_view name, std::span<const Quotient> operands)
    {
        const Quotient& a = operands[0];
        if (operands.size() == 1)
            return applyUnary(name, a);
        const Quotient& b = operands[1];
        const bool areIntegers = !a.bottom && !b.bottom && a.top.isInteger && b.top.isInteger;
        if (name == "+" || name == "-" || name == "*" || name == "/")
            return arithmetic(name, a, b);
        if (name == "round_up" && areIntegers)
            return {call({"round_up({})", "round_up({})"}, true, {a.top, b.top}, valueOf(name, {a.top, b.top}))};
        if (name == "round_up" || name == "round_down")
            return arithmetic("*", {rounded(name == "round_up" ? "ceil" : "floor", arithmetic("/", a, b))}, b);
        if (name == "min" || name == "max")
            return {extreme(name, plain(a), plain(b))};
        if (name == "clamp")
            return {extreme("min", extreme("max", plain(a), plain(b)), plain(operands[2]))};
        if (name == "pow") {
            const std::vector<Term> terms{plain(a), plain(b)};
            const bool isExact = areIntegers && !b.top.mayBeNegative;
            return {call(isExact ? Phrase{"power({})", "pow({})"} : Phrase{"std::pow({})", "math.pow({})"}, isExact,
                         terms, valueOf(name, terms))};
        }
        if (name == "%") {
            const std::vector<Term> terms{whole(a), whole(b)};
            if (!m_text.isCpp() && (terms[0].mayBeNegative || terms[1].mayBeNegative))
                return {call({"", "remainder({})"}, true, terms, valueOf(name, terms))};
            return {infix(name, Product, terms[0], terms[1])};
        }
        if (name == "<<" || name == ">>" || name == "&" || name == "|" || name == "^")
            return {infix(name, Loose, whole(a), whole(b))};
        const Term left = plain(a);
        const Term right = plain(b);
        return {truth(fmt::format("{} {} {}", left.at(Sum), name, right.at(Sum)), valueOf(name, {left, right}))};
    }

    const Text& m_text;
    const Translator::LookUp& m_lookUp;
    const ExpressionCode& m_code;
    bool m_overflows = false;
};

} // namespace

std::string Translator::translate(const Expression& expression, bool isWhole) const
{
    const ExpressionCode code = *compileExpression(expression.text());
    Translation translation(m_text, m_lookUp, code);
    const auto finish = [&](const Quotient& q) { return (isWhole ? translation.whole(q) : translation.plain(q)).text; };
    std::string text = finish(translation.read(0, code.instructions.size()));

    Scope scope;
    for (const std::string& name : expression.names())
        if (const std::optional<Variable> variable = m_lookUp(name); variable && variable->value)
            scope[name] = *variable->value;
    // The value stands in for arithmetic that C++'s integers cannot hold, and 2.0 for a whole number is 2.
    const Result<Number> value = expression.evaluate(scope);
    if (!value || !(translation.overflows() || (code.instructions.size() == 1 && scope.empty())))
        return text;
    return translation.literal(isWhole && value->toWhole() ? Number(*value->toWhole()) : *value).text;
}

} // namespace clyde::host
