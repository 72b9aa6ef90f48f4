#include "diagnostics/symbols.h"

#include "base/wildcard.h"
#include "diagnostics/builtins.h"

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

/// The last, which of two is the one that a linker refuses.
const FunctionFacts* findDefinition(ProgramFacts& facts, std::string_view name)
{
    const auto& all = facts.compiled().functions;
    const auto found =
        std::find_if(all.rbegin(), all.rend(), [name](const auto& f) { return f.name == name && f.isDefinition; });
    return found == all.rend() ? nullptr : &*found;
}

SourceLocation findMention(ProgramFacts& facts, std::string_view name, bool prefersBodies = false)
{
    for (const IndexedFile* file : prefersBodies ? facts.index().files() : std::vector<const IndexedFile*>())
        for (const Function& function : facts.functionsIn(*file))
            if (const auto found = std::ranges::find(function.body, name, &Token::text); found != function.body.end())
                return file->locate(found->text);
    for (const IndexedFile* file : facts.index().files())
        if (const auto found = std::ranges::find(file->tokens(), name, &Token::text); found != file->tokens().end())
            return file->locate(found->text);
    return {};
}

const FunctionFacts::Callee* findCall(ProgramFacts& facts, const FunctionFacts& callee)
{
    for (const FunctionFacts& function : facts.compiled().functions)
        if (const auto found = std::ranges::find(function.callees, callee.id, &FunctionFacts::Callee::id);
            found != function.callees.end())
            return &*found;
    return nullptr;
}

/// Marks the first call. Where clang sees none, as in a branch that only the driver takes, the first mention.
void locateUndefined(Diagnostic& diagnostic, ProgramFacts& facts, const std::string& name)
{
    diagnostic.location = findMention(facts, name, true);
    const auto declared = std::ranges::find(facts.compiled().functions, name, &FunctionFacts::name);
    if (declared == facts.compiled().functions.end())
        return;
    if (const FunctionFacts::Callee* call = findCall(facts, *declared))
        diagnostic.location = call->location;
    diagnostic.children.push_back(
        {Severity::Note, diagnostic.origin, declared->location, fmt::format("'{}' is declared here", name)});
}

/// What is likely wrong where a linker gives no reason, in words that the patterns here recognise; or "".
std::string guessLinkFault(ProgramFacts& facts)
{
    std::set<std::string_view> defined;
    std::set<std::string_view> called;
    for (const FunctionFacts& function : facts.compiled().functions) {
        if (function.isDefinition && !defined.insert(function.id).second && function.isExported)
            return fmt::format(": two sources define '{}'", function.name);
        for (const FunctionFacts::Callee& callee : function.callees)
            called.insert(callee.id);
    }
    for (const FunctionFacts& function : facts.compiled().functions)
        if (called.contains(function.id) && !defined.contains(function.id) && !findBuiltin(function.name))
            return fmt::format(": nothing defines '{}'", function.name);
    return {};
}

} // namespace

std::string undeclaredNameIn(std::string_view message)
{
    return symbolIn({"use of undeclared identifier '<name>'*", "implicit declaration of function '<name>'*",
                     "unknown type name '<name>'*", "call to undeclared *function '<name>'*",
                     "implicitly declaring * function '<name>'*", "identifier \"<name>\" is undefined",
                     "function \"<name>\" declared implicitly", "*'<name>' hasn't the corresponding declaration",
                     "undefined identifier: '<name>'*", "implicit declarations are not allowed: '<name>'"},
                    message);
}

std::string undefinedSymbolIn(std::string_view message)
{
    if (message.starts_with("identifier "))
        return {};
    return symbolIn({"Cannot find symbol <name> in *", "Unresolved extern function <name>",
                     "Undefined external function: <name>", "undefined *symbol: <name>",
                     "undefined reference to <name>", "Symbols not found: [<name>]",
                     "*unsupported call to function <name>", "Unrecognized function call: <name>",
                     "unimplemented function(s) used: <name>", "*: nothing defines <name>",
                     "Unresolved external reference to <name>", "<name> is undefined"},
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
    std::string name = symbolIn({"*Linking globals named <name>: *", "duplicate symbol: <name>",
                                 "*: two sources define <name>", "Entry function <name> *"},
                                message);
    if (!kernel.empty())
        name = kernel;
    for (const Diagnostic& child : diagnostic.children)
        if (name.empty())
            name = symbolIn({"in kernel: <name>"}, child.message);
    if (name.empty())
        return;
    const FunctionFacts* function = findDefinition(facts, name);
    diagnostic.location = function ? function->location : findMention(facts, name);
    if (function && !kernel.empty() && function->largestLocalArray.line > 0)
        diagnostic.location = function->largestLocalArray;
}

} // namespace clyde
