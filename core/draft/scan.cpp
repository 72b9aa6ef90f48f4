#include "draft/scanner.h"

#include "source/c_tokens.h"

#include <algorithm>
#include <set>
#include <utility>

namespace clyde::drafting {
namespace {

constexpr std::size_t maxScanWork = 200'000;
constexpr int maxScanDepth = 200;

} // namespace

BodyScan scanKernel(const Outline& outline, const KernelInfo& kernel, const Supposition& supposition)
{
    return Scanner(outline, supposition).scan(kernel);
}

Scanner::Scanner(const Outline& outline, const Supposition& supposition)
    : m_outline(outline), m_supposition(supposition), m_arithmetic(supposition.values)
{
}

Scanner::Nesting::Nesting(Scanner& scanner) : m_scanner(scanner)
{
    if (++m_scanner.m_depth > maxScanDepth)
        m_scanner.m_work = maxScanWork;
}

BodyScan Scanner::scan(const KernelInfo& kernel)
{
    const auto function = m_outline.functions.find(kernel.name);
    if (function == m_outline.functions.end())
        return {.dimensions = 1, .spansGroups = true};
    Variables variables;
    for (const auto& [name, value] : m_supposition.scalars)
        variables[name].range = Range::of(value);
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        const ParameterInfo& parameter = kernel.parameters[i];
        Operand& variable = variables[parameter.name];
        if (parameter.isPointer() || parameter.kind == ParameterKind::Image)
            variable = {Range::of(0), Pointer{i}};
    }
    run(function->second, {}, std::move(variables));
    std::ranges::stable_sort(m_scan.accesses, {}, &MemoryUse::order);
    return std::move(m_scan);
}

Operand Scanner::run(const Function& function, const std::vector<Operand>& arguments, Variables variables)
{
    for (std::size_t i = 0; i < std::min(arguments.size(), function.parameters.size()); ++i)
        variables[std::string(function.parameters[i])] = arguments[i];
    Frame caller = std::exchange(m_frame, {&function.body, 0, std::move(variables)});
    const bool wasConditional = m_isConditional;
    statement();
    m_isConditional = wasConditional;
    Operand result = std::exchange(m_frame, std::move(caller)).result.value_or(Operand{});
    return m_arithmetic.either(result, result);
}

std::string_view Scanner::peek(std::size_t ahead) const
{
    const std::size_t at = m_frame.position + ahead;
    return at < m_frame.words->size() && m_work < maxScanWork ? (*m_frame.words)[at] : "";
}

std::string_view Scanner::take()
{
    const std::string_view word = peek();
    ++m_frame.position;
    ++m_work;
    return word;
}

bool Scanner::accept(std::string_view word)
{
    return peek() == word && !take().empty();
}

void Scanner::skipBrackets()
{
    m_frame.position = closingBracket(*m_frame.words, m_frame.position) + 1;
}

void Scanner::assume(const std::vector<Fact>& facts)
{
    for (const Fact& fact : facts) {
        Range& range = m_frame.variables[fact.variable].range;
        if (!range.isPoint())
            range = m_arithmetic.narrowed(range, fact.bounds);
    }
}

bool Scanner::statement()
{
    const Nesting nesting(*this);
    if (accept("{"))
        return block();
    if (accept("if"))
        return ifStatement();
    if (peek() == "for" || peek() == "while" || peek() == "do") {
        loop();
        return false;
    }
    const bool leaves = accept("return") || accept("continue") || accept("break");
    if (accept("switch") || accept("case") || accept("default") || accept("__attribute__")) {
        assignment();
        return false;
    }
    if (!leaves && startsDeclaration()) {
        declaration();
    } else if (peek() != ";") {
        const std::size_t start = m_frame.position;
        const Operand value = expressions();
        if (leaves)
            m_frame.result = m_arithmetic.either(m_frame.result.value_or(value), value);
        if (m_frame.position == start)
            take();
    }
    accept(";");
    return leaves;
}

bool Scanner::block()
{
    bool leaves = false;
    while (!peek().empty() && !accept("}"))
        leaves = statement();
    return leaves;
}

bool Scanner::branch(const Operand& condition)
{
    const bool wasConditional = m_isConditional;
    m_isConditional |= condition.truth != true;
    assume(condition.ifTrue);
    const bool leaves = statement();
    m_isConditional = wasConditional;
    return leaves;
}

bool Scanner::ifStatement()
{
    accept("(");
    const Operand condition = expressions();
    accept(")");
    m_work += m_frame.variables.size() / 4;
    Variables before = m_frame.variables;
    const bool thenLeaves = branch(condition);
    Variables afterThen = std::exchange(m_frame.variables, std::move(before));
    assume(condition.ifFalse);
    const bool elseLeaves = accept("else") && branch(Arithmetic::negated(condition));

    if (thenLeaves || elseLeaves)
        m_isConditional |= !condition.truth;
    if (elseLeaves || (condition.truth == true && !thenLeaves))
        m_frame.variables = std::move(afterThen);
    else if (!thenLeaves)
        for (const auto& [name, value] : afterThen)
            if (const auto other = m_frame.variables.find(name); other != m_frame.variables.end())
                other->second = m_arithmetic.either(other->second, value);
    return thenLeaves && elseLeaves;
}

/// Opens the ranges of the variables that change before `end`. Returns whether one moves by more than 1.
bool Scanner::forgetLoopVariables(std::size_t end)
{
    static const std::set<std::string_view> rising{"++", "+=", "*=", "<<=", "="};
    static const std::set<std::string_view> falling{"--", "-=", "/=", ">>=", "="};
    bool strides = false;
    const Words& words = *m_frame.words;
    for (std::size_t i = m_frame.position; i + 2 < std::min(end, words.size()); ++i, ++m_work) {
        const auto variable = m_frame.variables.find(words[i]);
        if (variable == m_frame.variables.end())
            continue;
        const std::string_view op = words[i - 1] == "++" || words[i - 1] == "--" ? words[i - 1] : words[i + 1];
        if (words[i - 1] == "." || (words[i - 1] == "*" && op.ends_with('=')))
            continue;
        Range& range = variable->second.range;
        strides |= op == "+=" && range.high && words[i + 2] != "1";
        if (rising.contains(op))
            range.high.reset();
        if (falling.contains(op))
            range.low.reset();
    }
    return strides;
}

void Scanner::loop()
{
    const Words& words = *m_frame.words;
    const std::string_view keyword = take();
    const std::size_t body = keyword == "do" ? m_frame.position : closingBracket(words, m_frame.position) + 1;
    std::size_t end = body;
    while (end < words.size() && words[end] != ";" && words[end] != "}")
        end = words[end] == "{" ? closingBracket(words, end) : closingBracket(words, end) + 1;

    if (keyword != "do" && accept("(") && keyword == "for")
        statement();
    const bool strides = forgetLoopVariables(end + 2);
    Variables outside = m_frame.variables;
    Operand condition = keyword == "do" ? Operand{} : expressions();
    condition.truth = !strides;
    m_frame.position = body;
    branch(condition);
    m_frame.variables = std::move(outside);
}

bool Scanner::startsDeclaration() const
{
    if (!isIdentifier(peek()) || m_frame.variables.contains(peek()))
        return false;
    return isIdentifier(peek(1)) || peek(1) == "*";
}

void Scanner::declaration()
{
    bool isLocal = false;
    bool isInteger = true;
    while (isIdentifier(peek()) && (isIdentifier(peek(1)) || peek(1) == "*" || peek() == "__attribute__")) {
        const std::string_view word = take();
        const std::optional<ElementType> type = builtinType(word);
        isLocal |= word == "local" || word == "__local";
        isInteger &= !type || !isFloating(type->scalar);
        if (word == "__attribute__")
            skipBrackets();
    }
    do
        declarator(isLocal, isInteger);
    while (accept(","));
}

void Scanner::declarator(bool isLocal, bool isInteger)
{
    while (peek() == "*" || (isIdentifier(peek()) && isIdentifier(peek(1)) && peek(1) != "__attribute__"))
        take();
    const std::string name(take());
    Operand value;
    while (accept("[")) {
        const Range extent = expressions().range;
        accept("]");
        if (isLocal && !value.pointer)
            value = {Range::of(0), Pointer{}};
        if (isLocal)
            value.pointer->extents.push_back(extent.isPoint() ? extent.low->constantTerm() : 0);
    }
    if (accept("__attribute__"))
        skipBrackets();
    if (accept("="))
        value = assignment();
    m_frame.variables[name] = isInteger || value.pointer ? value : Operand{};
}

} // namespace clyde::drafting
