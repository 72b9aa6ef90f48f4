#include "diagnostics/expression_types.h"

#include "base/wildcard.h"
#include "diagnostics/builtins.h"
#include "diagnostics/program_index.h"

namespace clyde {
namespace {

/// Typing recurses, so this also bounds the stack.
constexpr std::size_t maxTypedTokens = 100;

/// The type that `words` spell. An address space matters only behind a pointer.
std::string spellType(Tokens words, bool isArray = false)
{
    std::string space;
    std::string base;
    std::string stars = isArray ? "*" : "";
    bool isUnsigned = false;
    for (const Token& token : words) {
        const std::string_view word = token.text.substr(token.text.starts_with("__") ? 2 : 0);
        if (word == "*")
            stars += '*';
        else if (matchAny({"global", "local", "constant", "read_only", "write_only"}, word))
            space = std::string(word) + " ";
        else if (word == "unsigned")
            isUnsigned = true;
        else if (base.empty() &&
                 !matchAny({"const", "volatile", "restrict*", "private", "generic", "static", "signed", "struct"},
                           word))
            base = word;
    }
    if (isUnsigned)
        base = "u" + (base.empty() ? "int" : base);
    const bool isImage = base.starts_with("image");
    return (isImage && space.empty() ? "read_only " : isImage || !stars.empty() ? space : "") + base + stars;
}

/// Looks for the nearest `TYPE name`, or `TYPE other, name` as a statement.
std::string typeOfVariable(std::string_view name, Tokens before)
{
    for (std::size_t at = before.size(); at-- > 1;) {
        if (before[at].text != name || before[at].inDirective)
            continue;
        std::size_t first = at;
        while (first > 0 && !before[first - 1].inDirective &&
               (before[first - 1].kind == Token::Kind::Identifier || before[first - 1].text == "*"))
            --first;
        const bool isArray = at + 1 < before.size() && before[at + 1].text == "[";
        if (first < at && (isTypeWord(before[first].text) || (before[first].text.ends_with("_t") && first + 1 == at)))
            return spellType(before.subspan(first, at - first), isArray);
        if (before[at - 1].text != ",")
            continue;
        int depth = 0;
        for (; first > 0 && depth >= 0 && before[first - 1].text.find_first_of(";{}") != 0; --first)
            depth += before[first - 1].text == ")" ? 1 : before[first - 1].text == "(" ? -1 : 0;
        first += before[first].text == "const" ? 1 : 0;
        if (depth == 0 && NumericType::named(before[first].text))
            return spellType(before.subspan(first, 1), isArray);
    }
    return {};
}

std::string typeOfNumber(std::string_view text)
{
    const std::string number = lowerCase(text);
    if (number.find_first_of(number.starts_with("0x") ? "p" : ".e") != std::string::npos)
        return number.ends_with('f') ? "float" : number.ends_with('h') ? "half" : "double";
    return std::string(number.find('u') == std::string::npos ? "" : "u") +
           (number.find('l') == std::string::npos ? "int" : "long");
}

std::string pointeeOf(const std::string& pointer)
{
    const std::size_t start = pointer.rfind(' ') + 1;
    return pointer.ends_with('*') ? pointer.substr(start, pointer.size() - start - 1) : "";
}

std::string typeOfSwizzle(const std::string& vector, std::string_view components)
{
    const auto type = NumericType::named(vector);
    if (!type)
        return {};
    const bool halves = matchAny({"lo", "hi", "even", "odd"}, components).has_value();
    const auto count = static_cast<int>(components.size()) - (components.find_first_of("sS") == 0 ? 1 : 0);
    return NumericType{type->scalar, halves ? (type->width + 1) / 2 : count}.name();
}

std::string typeOfArithmetic(const std::string& left, const std::string& right)
{
    const auto a = NumericType::named(left);
    const auto b = NumericType::named(right);
    if (!a || !b)
        return left.ends_with('*') && b ? left : "";
    if (a->width != b->width)
        return a->width > b->width ? left : right;
    if (a->width == 1 && std::max(a->rank(), b->rank()) < NumericType{"int"}.rank())
        return "int";
    return a->rank() >= b->rank() ? left : right;
}

std::string typeOfCall(std::string_view name, Tokens arguments, Tokens before)
{
    if (matchAny({"get_*_id", "get_global_*", "get_local_size", "get_num_groups", "sizeof"}, name))
        return "size_t";
    if (const auto parts = matchAny({"convert_<type>_*", "convert_<type>", "as_<type>"}, name))
        return NumericType::named(parts->at("type")) ? parts->at("type") : "";
    if (name == "read_imagef")
        return "float4";
    const std::vector<Tokens> items = splitAtCommas(arguments);
    const auto first = items.empty() ? std::nullopt : NumericType::named(typeOfExpression(items[0], before));
    if (first && matchAny({"dot", "length", "distance"}, name))
        return std::string(first->scalar);
    const bool keepsType = matchAny({"sqrt", "sin", "cos", "exp", "log", "pow", "fabs", "floor", "ceil", "fmin", "fmax",
                                     "min", "max", "clamp", "mix", "normalize", "cross"},
                                    name)
                               .has_value();
    return first && keepsType ? first->name() : "";
}

/// A name, number, call, cast or bracketed expression, with any subscripts and swizzles after it.
std::string typeOfOperand(Tokens tokens, Tokens before)
{
    if (tokens[0].text == "-" || tokens[0].text == "*" || tokens[0].text == "&") {
        const std::string type =
            tokens.size() > 1 && tokens[0].text != "&" ? typeOfOperand(tokens.subspan(1), before) : "";
        return tokens[0].text == "*" ? pointeeOf(type) : type;
    }
    const bool isCall = tokens.size() > 1 && tokens[0].kind == Token::Kind::Identifier && tokens[1].text == "(";
    std::size_t last = closingBracket(tokens, isCall ? 1 : 0);
    if (last == tokens.size())
        return {};
    std::string type;
    if (isCall)
        type = typeOfCall(tokens[0].text, tokens.subspan(2, last - 2), before);
    else if (tokens[0].text == "(" && isTypeWord(tokens[1].text))
        return spellType(tokens.subspan(1, last - 1));
    else if (tokens[0].text == "(")
        type = typeOfExpression(tokens.subspan(1, last - 1), before);
    else
        type = tokens[0].kind == Token::Kind::Number ? typeOfNumber(tokens[0].text)
                                                     : typeOfVariable(tokens[0].text, before);

    while (++last < tokens.size()) {
        if (tokens[last].text == "." && last + 1 < tokens.size()) {
            type = typeOfSwizzle(type, tokens[++last].text);
        } else {
            type = tokens[last].text == "[" ? pointeeOf(type) : "";
            last = closingBracket(tokens, last);
        }
    }
    return type;
}

} // namespace

std::string typeOfExpression(Tokens expression, Tokens before)
{
    if (expression.empty() || expression.size() > maxTypedTokens)
        return {};
    for (std::size_t i = 0; i < expression.size(); i = closingBracket(expression, i) + 1)
        if (expression[i].text.find_first_of("<>=!?&|^,") == 0)
            return {};
    for (std::size_t i = closingBracket(expression, 0) + 1; i < expression.size();
         i = closingBracket(expression, i) + 1) {
        const bool followsOperand = expression[i - 1].text.find_first_of("+-*/%") != 0;
        if (followsOperand && expression[i].text.find_first_of("+-*/%") == 0)
            return typeOfArithmetic(typeOfOperand(expression.first(i), before),
                                    typeOfExpression(expression.subspan(i + 1), before));
    }
    return typeOfOperand(expression, before);
}

std::string typeOfParameter(Tokens parameter)
{
    const bool named =
        parameter.size() > 1 && parameter.back().kind == Token::Kind::Identifier && !isTypeWord(parameter.back().text);
    return spellType(parameter.first(parameter.size() - (named ? 1 : 0)));
}

std::string plainTypeName(std::string_view printed)
{
    return spellType(tokenize(printed.substr(0, printed.find('['))), printed.ends_with(']'));
}

} // namespace clyde
