#include "draft/scanner.h"

#include "source/c_tokens.h"

#include <algorithm>
#include <utility>

namespace clyde::drafting {
namespace {

int precedenceOf(std::string_view op)
{
    static const std::map<std::string_view, int> levels{
        {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
        {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
    const auto level = levels.find(op);
    return level == levels.end() ? 0 : level->second;
}

Operand constant(double value)
{
    return {Range::of(value)};
}

} // namespace

Operand Scanner::expressions()
{
    Operand value = assignment();
    while (accept(","))
        value = assignment();
    return value;
}

Operand Scanner::assignment()
{
    const Nesting nesting(*this);
    Operand left = binary(1);
    if (accept("?")) {
        const Operand first = assuming(left.ifTrue, [this] { return expressions(); });
        accept(":");
        return m_arithmetic.either(first, assuming(left.ifFalse, [this] { return assignment(); }));
    }
    if (!peek().ends_with('='))
        return left;
    const std::string_view op = take();
    const Operand right = assignment();
    if (op == "=")
        return store(left, right, MemoryUse::Kind::Write);
    return store(left, m_arithmetic.apply(op.substr(0, op.size() - 1), left, right), MemoryUse::Kind::Update);
}

Operand Scanner::store(const Operand& target, const Operand& value, MemoryUse::Kind kind)
{
    if (target.access) {
        m_scan.accesses[*target.access].kind = kind;
        m_scan.accesses[*target.access].order = m_work + 1;
    } else if (!target.variable.empty()) {
        m_frame.variables[target.variable] = value;
    }
    return m_arithmetic.either(value, value);
}

Operand Scanner::assuming(const std::vector<Fact>& facts, const std::function<Operand()>& read)
{
    Variables before;
    for (const Fact& fact : facts)
        before[fact.variable] = m_frame.variables[fact.variable];
    const bool wasConditional = std::exchange(m_isConditional, true);
    assume(facts);
    Operand value = read();
    m_isConditional = wasConditional;
    for (const auto& [name, operand] : before)
        m_frame.variables[name] = operand;
    return value;
}

Operand Scanner::binary(int leastPrecedence)
{
    Operand left = unary();
    while (precedenceOf(peek()) >= leastPrecedence) {
        const std::string_view op = take();
        const auto readRight = [&] { return binary(precedenceOf(op) + 1); };
        const Operand right = op == "&&"   ? assuming(left.ifTrue, readRight)
                              : op == "||" ? assuming(left.ifFalse, readRight)
                                           : readRight();
        if (precedenceOf(op) == precedenceOf("<")) {
            if (left.range.high && right.range.isPoint())
                m_scan.comparisons.push_back({*left.range.high, *right.range.low});
            if (right.range.high && left.range.isPoint())
                m_scan.comparisons.push_back({*right.range.high, *left.range.low});
        }
        left = m_arithmetic.apply(op, left, right);
    }
    return left;
}

Operand Scanner::unary()
{
    const Nesting nesting(*this);
    if (startsCast())
        return cast();
    const std::string_view op = peek();
    if (accept("++") || accept("--"))
        return increment(unary(), op);
    if (accept("-") || accept("+") || accept("~"))
        return m_arithmetic.apply(op, constant(0), unary());
    if (accept("!"))
        return Arithmetic::negated(unary());
    if (accept("*"))
        return dereference(unary());
    if (accept("&"))
        return addressOf(unary());
    return postfix(primary());
}

Operand Scanner::increment(const Operand& target, std::string_view op)
{
    store(target, m_arithmetic.apply(op.substr(1), target, constant(1)), MemoryUse::Kind::Update);
    return m_arithmetic.either(target, target);
}

Operand Scanner::addressOf(const Operand& element)
{
    if (!element.access || *element.access + 1 != m_scan.accesses.size()) {
        store(element, {}, MemoryUse::Kind::Update);
        return {};
    }
    const MemoryUse use = std::move(m_scan.accesses.back());
    m_scan.accesses.pop_back();
    return {.range = use.index, .pointer = Pointer{use.parameter}, .strides = use.strides};
}

bool Scanner::startsCast() const
{
    if (peek() != "(" || !isIdentifier(peek(1)) || m_frame.variables.contains(peek(1)))
        return false;
    std::size_t close = 2;
    while (isIdentifier(peek(close)) || peek(close) == "*")
        ++close;
    const bool isProduct = peek(2) == "*" && close > 3;
    const bool isValue = m_outline.constants.contains(peek(1)) || peek(1).starts_with("CLK_");
    return peek(close) == ")" && !isProduct && !isValue;
}

Operand Scanner::cast()
{
    std::optional<ElementType> type;
    while (!peek().empty() && !accept(")"))
        if (auto found = builtinType(take()))
            type = std::move(found);
    Operand value = unary();
    if (!value.pointer)
        return type && isFloating(type->scalar) ? Operand{} : value;
    const auto size = m_supposition.elementSizes.find(value.pointer->parameter.value_or(SIZE_MAX));
    if (type && size != m_supposition.elementSizes.end())
        value.pointer->step = static_cast<double>(type->size) / size->second;
    return value;
}

Operand Scanner::postfix(Operand operand)
{
    while (true) {
        if (accept("[")) {
            const Operand index = expressions();
            accept("]");
            operand = dereference(m_arithmetic.apply("+", operand, index));
        } else if (accept(".")) {
            operand = member(operand, take());
        } else if (accept("->")) {
            operand = member(dereference(operand), take());
        } else if (peek() == "++" || peek() == "--") {
            operand = increment(operand, take());
        } else {
            return operand;
        }
    }
}

Operand Scanner::member(const Operand& operand, std::string_view name)
{
    if (operand.access || operand.variable.empty())
        return {.range = operand.range, .access = operand.access};
    const std::string path = operand.variable + "." + std::string(name);
    const std::size_t component = name.size() == 1 ? std::string_view("xyzw").find(name) : SIZE_MAX;
    if (component < operand.components.size() && !m_frame.variables.contains(path))
        m_frame.variables[path].range = operand.components[component];
    return named(path);
}

Operand Scanner::named(const std::string& name)
{
    const auto variable = m_frame.variables.find(name);
    const auto initialiser = m_outline.constants.find(name);
    Operand value = variable == m_frame.variables.end() ? Operand{} : variable->second;
    if (variable == m_frame.variables.end() && initialiser != m_outline.constants.end()) {
        Frame outer = std::exchange(m_frame, {&initialiser->second});
        value = {assignment().range};
        m_frame = std::move(outer);
    }
    value.variable = name;
    value.shift = 0;
    value.access.reset();
    return value;
}

std::vector<Operand> Scanner::arguments()
{
    std::vector<Operand> values;
    const std::size_t close = closingBracket(*m_frame.words, m_frame.position);
    do {
        take();
        values.push_back(assignment());
    } while (peek() == ",");
    m_frame.position = close + 1;
    return values;
}

Operand Scanner::primary()
{
    if (peek() == "(" || peek() == "{") {
        const std::vector<Operand> values = arguments();
        Operand vector;
        for (const Operand& value : values)
            vector.components.push_back(value.range);
        return values.size() == 1 ? values[0] : vector;
    }
    if (peek().empty() || std::string_view(")]};,:").find(peek()) != std::string_view::npos)
        return {};
    const std::string_view word = take();
    if (isIdentifier(word))
        return peek() == "(" ? call(word, arguments()) : named(std::string(word));
    const std::optional<Number> number = Number::parse(word.substr(0, word.find_last_not_of("uUlL") + 1));
    return number && number->isInteger() ? constant(number->toDouble()) : Operand{};
}

Operand Scanner::dereference(const Operand& pointer, MemoryUse::Kind kind)
{
    if (!pointer.pointer)
        return {};
    if (!pointer.pointer->parameter) {
        std::vector<double> extents = pointer.pointer->extents;
        if (pointer.range.high && extents.front() > 0)
            m_scan.localSubscripts.push_back({*pointer.range.high, extents.front()});
        extents.erase(extents.begin());
        return extents.empty() ? Operand{} : Operand{Range::of(0), Pointer{{}, 1, extents}};
    }
    const std::size_t parameter = *pointer.pointer->parameter;
    Range index = pointer.range;
    if (index.high)
        index.high = *index.high + (pointer.pointer->step - 1);
    m_scan.accesses.push_back({parameter, kind, index, pointer.strides, m_isConditional, m_work});
    const auto limit = m_supposition.dataLimits.find(parameter);
    return {.range = limit == m_supposition.dataLimits.end() ? Range{} : Range{0, limit->second},
            .access = m_scan.accesses.size() - 1};
}

Operand Scanner::call(std::string_view name, std::vector<Operand> arguments)
{
    if (const auto function = m_outline.functions.find(name); function != m_outline.functions.end())
        return run(function->second, arguments);
    arguments.resize(std::max<std::size_t>(arguments.size(), 3));
    if (std::optional<Operand> value = workItemCall(name, arguments[0]))
        return *value;
    if (std::optional<Operand> value = memoryCall(name, arguments))
        return *value;
    m_scan.prints |= name == "printf";
    if (name == "min")
        return m_arithmetic.minimum(arguments[0], arguments[1]);
    if (name == "max")
        return m_arithmetic.maximum(arguments[0], arguments[1]);
    if (name == "clamp")
        return m_arithmetic.minimum(m_arithmetic.maximum(arguments[0], arguments[1]), arguments[2]);
    if (name == "mul24" || name == "mad24")
        return m_arithmetic.apply("+", m_arithmetic.apply("*", arguments[0], arguments[1]),
                                  name == "mad24" ? arguments[2] : constant(0));
    for (const Operand& argument : arguments)
        dereference(argument, MemoryUse::Kind::Write);
    return {};
}

std::optional<Operand> Scanner::workItemCall(std::string_view name, const Operand& axis)
{
    if (name == "get_global_offset")
        return constant(0);
    const bool isLocal = name.starts_with("get_local_");
    const bool isGroup = name == "get_group_id" || name == "get_num_groups";
    if (!isLocal && !isGroup && !name.starts_with("get_global_"))
        return std::nullopt;
    const double number = axis.range.isPoint() ? axis.range.low->constantTerm() : 0;
    const auto d = static_cast<std::size_t>(std::clamp(number, 0.0, 2.0));
    const Polynomial& global = m_supposition.global[d];
    const Polynomial& local = m_supposition.local[d];
    const Polynomial count = isLocal ? local : isGroup ? global * local.inverse() : global;
    m_scan.usesGroups |= isLocal || isGroup;
    if (!name.ends_with("_id"))
        return Operand{Range::of(count)};
    m_scan.dimensions = std::max(m_scan.dimensions, d + 1);
    m_scan.spansGroups |= !isLocal;
    return Operand{{0, count - 1}};
}

void Scanner::touchRun(const Operand& pointer, const Operand& count, MemoryUse::Kind kind)
{
    dereference(m_arithmetic.apply("+", pointer, m_arithmetic.apply("-", count, constant(1))), kind);
}

std::optional<Operand> Scanner::memoryCall(std::string_view name, const std::vector<Operand>& arguments)
{
    const bool loads = name.starts_with("vload");
    if (loads || name.starts_with("vstore")) {
        const std::size_t digits = std::min(name.find_first_of("12348"), name.size());
        const Operand width{
            Range::of(Number::parse(name.substr(digits, name.find('_', digits) - digits)).value_or(1).toDouble())};
        const Operand vectors = m_arithmetic.apply("+", arguments[loads ? 0 : 1], constant(1));
        touchRun(arguments[loads ? 1 : 2], m_arithmetic.apply("*", vectors, width),
                 loads ? MemoryUse::Kind::Read : MemoryUse::Kind::Write);
    } else if (name == "async_work_group_copy") {
        touchRun(arguments[1], arguments[2], MemoryUse::Kind::Read);
        touchRun(arguments[0], arguments[2], MemoryUse::Kind::Write);
    } else if (name.starts_with("atom")) {
        dereference(arguments[0], MemoryUse::Kind::Update);
    } else if (name.find("_image") != name.npos && arguments[0].pointer && arguments[0].pointer->parameter) {
        if (!name.starts_with("get_"))
            m_scan.imageTypes[*arguments[0].pointer->parameter] = name.substr(name.find("_image") + 6);
    } else {
        return std::nullopt;
    }
    return Operand{};
}

} // namespace clyde::drafting
