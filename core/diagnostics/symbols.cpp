#include "diagnostics/symbols.h"

#include "base/wildcard.h"
#include "diagnostics/builtins.h"
#include "diagnostics/constant_expression.h"

#include <charconv>

namespace clyde {
namespace {

/// The identifier in `symbol`, less quotes, an overloaded function's mangling, and PoCL's prefix for built-ins.
std::string sourceNameOf(std::string_view symbol)
{
    const std::vector<Token> tokens =
        tokenize(symbol.substr(std::min(symbol.find_first_not_of("'\"` "), symbol.size())));
    std::string_view name = tokens.empty() ? "" : tokens[0].text;
    std::size_t size = 0;
    if (name.starts_with("_Z"))
        if (const auto [end, error] = std::from_chars(name.begin() + 2, name.end(), size); error == std::errc())
            name = std::string_view(end, name.end()).substr(0, size);
    return std::string(!isIdentifier(name) ? "" : name.starts_with("_cl_") ? name.substr(4) : name);
}

std::string symbolIn(std::initializer_list<std::string_view> patterns, std::string_view message)
{
    const auto captures = matchAny(patterns, message);
    return captures ? sourceNameOf(captures->at("name")) : "";
}

const Function* findDefinition(ProgramFacts& facts, std::string_view name)
{
    const auto& all = facts.functions();
    const auto found = std::find_if(all.rbegin(), all.rend(),
                                    [name](const Function& f) { return f.name->text == name && !f.body.empty(); });
    return found == all.rend() ? nullptr : &*found;
}

/// The first call of a function. Where that is in a branch that only the driver can decide, the first mention.
SourceLocation findCall(ProgramFacts& facts, std::string_view name)
{
    for (const Function& function : facts.functions())
        for (std::size_t i = 0; i + 1 < function.body.size(); ++i)
            if (function.body[i].text == name && function.body[i + 1].text == "(")
                return facts.locateUse(function.body[i]);
    for (const IndexedFile* file : facts.index().files())
        if (const auto found = std::ranges::find(file->tokens(), name, &Token::text); found != file->tokens().end())
            return file->locate(found->text);
    return {};
}

void locateUndefined(Diagnostic& diagnostic, ProgramFacts& facts, const std::string& name)
{
    diagnostic.location = findCall(facts, name);
    const auto declared = std::ranges::find(facts.functions(), name, [](const Function& f) { return f.name->text; });
    if (declared != facts.functions().end())
        diagnostic.children.push_back({Severity::Note, diagnostic.origin, facts.locateUse(*declared->name),
                                       fmt::format("'{}' is declared here", name)});
}

/// What is likely wrong where a linker gives no reason, in words that the patterns here recognise; or "".
std::string guessLinkFault(ProgramFacts& facts)
{
    std::set<std::string_view> defined;
    std::set<std::string_view> exported;
    for (const Function& function : facts.functions()) {
        if (function.body.empty())
            continue;
        defined.insert(function.name->text);
        if (!function.says("static") && !function.says("inline") && !function.says("overloadable") &&
            !exported.insert(function.name->text).second)
            return fmt::format(": two sources define '{}'", function.name->text);
    }
    std::set<std::string_view> called;
    for (const Function& function : facts.functions())
        std::ranges::transform(function.body, std::inserter(called, called.end()), &Token::text);
    for (const Function& function : facts.functions())
        if (const std::string_view name = function.name->text;
            called.contains(name) && !defined.contains(name) && !isBuiltinName(name))
            return fmt::format(": nothing defines '{}'", name);
    return {};
}

/// A guess that serves only to rank the arrays of one kernel.
double bytesOf(std::string_view type)
{
    const auto numeric = NumericType::named(type);
    constexpr double bytesByRank[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
    return numeric ? bytesByRank[numeric->rank()] * numeric->width : 4;
}

const Token& largestLocalArray(const Function& kernel)
{
    const Token* largest = kernel.name;
    double most = 0;
    double elementBytes = 0;
    const Tokens body = kernel.body;
    for (std::size_t i = 0; i + 1 < body.size(); ++i) {
        if (body[i].text == "local" || body[i].text == "__local")
            elementBytes = bytesOf(body[i + 1].text);
        else if (body[i].text.find_first_of(";=*)") == 0)
            elementBytes = 0;
        if (elementBytes == 0 || body[i + 1].text != "[")
            continue;
        const Token& name = body[i];
        double bytes = elementBytes;
        for (std::size_t close = 0; i + 1 < body.size() && body[i + 1].text == "["; i = close) {
            close = closingBracket(body, i + 1);
            bytes *= static_cast<double>(evaluateConstant(body.subspan(i + 2, close - i - 2)).value_or(INT32_MAX));
        }
        if (bytes > most) {
            most = bytes;
            largest = &name;
        }
    }
    return *largest;
}

} // namespace

std::string undeclaredNameIn(std::string_view message)
{
    return symbolIn({"use of undeclared identifier '<name>'*", "implicit declaration of function '<name>'*",
                     "unknown type name '<name>'*", "call to undeclared *function '<name>'*",
                     "implicitly declaring * function '<name>'*", "identifier \"<name>\" is undefined",
                     "function \"<name>\" declared implicitly", "*'<name>' hasn't the corresponding declaration",
                     "undefined identifier: '<name>'*"},
                    message);
}

std::string undefinedSymbolIn(std::string_view message)
{
    return symbolIn({"Cannot find symbol <name> in *", "Unresolved extern function <name>",
                     "Undefined external function: <name>", "undefined *symbol: <name>",
                     "undefined reference to <name>", "Symbols not found: [<name>]",
                     "*unsupported call to function <name>", "Unrecognized function call: <name>",
                     "unimplemented function(s) used: <name>", "*: nothing defines <name>",
                     "Unresolved external reference to <name>"},
                    message);
}

void locateBySymbol(Diagnostic& diagnostic, ProgramFacts& facts)
{
    std::string& message = diagnostic.message;
    if (message.find("CL_LINK_PROGRAM_FAILURE") != std::string::npos)
        message += guessLinkFault(facts);
    if (const std::string name = undefinedSymbolIn(message); !name.empty())
        return locateUndefined(diagnostic, facts, name);
    const std::string kernel =
        symbolIn({"Entry function <name> uses too much shared data*", "kernel <name> declares * of local memory*",
                  "local memory * in function <name>"},
                 message);
    if (const Function* function = kernel.empty() ? nullptr : findDefinition(facts, kernel)) {
        diagnostic.location = facts.locateUse(largestLocalArray(*function));
        return;
    }
    std::string name = symbolIn({"*Linking globals named <name>: *", "duplicate symbol: <name>",
                                 "*: two sources define <name>", "Entry function <name> *"},
                                message);
    for (const Diagnostic& child : diagnostic.children)
        if (name.empty())
            name = symbolIn({"in kernel: <name>"}, child.message);
    if (const Function* function = name.empty() ? nullptr : findDefinition(facts, name))
        diagnostic.location = facts.locateUse(*function->name);
}

} // namespace clyde
