#include "diagnostics/preflight.h"

#include "base/units.h"
#include "diagnostics/explain.h"
#include "diagnostics/program_facts.h"

#include <unordered_map>
#include <utility>

namespace clyde {
namespace {

constexpr std::size_t maxStepsShown = 8;
constexpr std::string_view runawayEnding = " tokens, which is the limit";

Diagnostic finding(Severity severity, SourceLocation location, std::string message)
{
    return {severity, Origin::Preflight, std::move(location), std::move(message)};
}

/// Who calls whom, among the functions whose name certainly means one definition.
class CallGraph {
public:
    explicit CallGraph(ProgramFacts& facts) : m_facts(facts), m_code(facts.preprocessed())
    {
        for (const Function& function : facts.functions()) {
            Node& node = m_nodes[function.name->text];
            node.isAmbiguous |= (node.definition && !function.body.empty()) || mayBeOverloaded(function);
            node.isPlainInline &= function.says("inline") && !function.says("static") && !function.says("extern") &&
                                  !function.isKernel() && !function.says("always_inline");
            if (!function.body.empty())
                node.definition = &function;
        }
        for (auto& [name, node] : m_nodes)
            if (node.definition && !node.isAmbiguous)
                findCalls(node);
    }

    /// An error for each cycle that a kernel reaches, and a warning for each of the others.
    Diagnostics findRecursion()
    {
        Diagnostics found;
        for (const bool fromKernels : {true, false})
            for (const Function& function : m_facts.functions())
                if (function.isKernel() == fromKernels)
                    search(m_nodes[function.name->text], fromKernels ? Severity::Error : Severity::Warning, found);
        return found;
    }

    /// One warning for all of them, since a program that has one usually has many.
    std::optional<Diagnostic> findPlainInline()
    {
        std::optional<Diagnostic> warning;
        std::set<const char*> seen;
        for (const Function& function : m_facts.functions()) {
            const Node& node = m_nodes[function.name->text];
            const auto word = std::ranges::find(function.head, "inline", &Token::text);
            // A macro that says "inline" is its author's own way of choosing for each driver.
            if (!node.isPlainInline || !node.isCalled || node.isAmbiguous ||
                m_code.origins[&*word - m_code.tokens.data()] || !seen.insert(word->text.data()).second)
                continue;
            const SourceLocation at = m_facts.index().locate(word->text);
            if (!warning) {
                warning = finding(
                    Severity::Warning, at,
                    fmt::format("'{}' is inline but not static, which some drivers fail to link", function.name->text));
                warning->fixes.push_back({"Use 'static inline'"});
            }
            warning->fixes[0].replacements.push_back({at, "static inline"});
        }
        return warning;
    }

private:
    struct Node {
        const Function* definition = nullptr;
        bool isAmbiguous = false;
        bool isPlainInline = true;
        bool isCalled = false;
        std::vector<const Token*> calls;
        enum class State { New, Open, Done } state = State::New;
        std::size_t callsFollowed = 0;
        bool isReported = false;
    };

    bool mayBeOverloaded(const Function& function) const
    {
        return function.says("overloadable") || function.says("__overloadable__") ||
               std::any_of(function.head.data(), function.name + 1, [this](const Token& token) {
                   return m_code.doubtfulMacros.contains(token.text) || token.text.starts_with("__ovld") ||
                          token.text.find("OVERLOAD") != token.text.npos;
               });
    }

    void findCalls(Node& caller)
    {
        constexpr std::string_view unevaluated[] = {"sizeof",      "vec_step", "typeof",   "__typeof__",
                                                    "__alignof__", "_Alignof", "_Generic", "__builtin_choose_expr"};
        const Tokens body = caller.definition->body;
        std::set<std::string_view> blocks;
        for (std::size_t i = 1; i + 2 < body.size(); ++i) {
            const std::string_view name = body[i].text;
            if (body[i - 1].text == "^" && body[i + 1].text == ")")
                blocks.insert(name);
            if (body[i + 1].text != "(" || body[i].kind != Token::Kind::Identifier)
                continue;
            const auto callee = m_nodes.find(name);
            if (std::ranges::count(unevaluated, name) > 0 || m_code.doubtfulMacros.contains(name)) {
                i = closingBracket(body, i + 1);
            } else if (callee != m_nodes.end() && !blocks.contains(name) && isCall(body, i)) {
                caller.calls.push_back(&body[i]);
                callee->second.isCalled = true;
            }
        }
    }

    /// As opposed to a declaration inside a function.
    static bool isCall(Tokens body, std::size_t name)
    {
        const Token& before = body[name - 1];
        const bool followsType = before.kind == Token::Kind::Identifier && before.text != "return" &&
                                 before.text != "else" && before.text != "do";
        return !followsType && !isTypeWord(body[name + 2].text);
    }

    void search(Node& root, Severity severity, Diagnostics& found)
    {
        std::vector<Node*> path{&root};
        while (!path.empty()) {
            Node& node = *path.back();
            node.state = node.callsFollowed < node.calls.size() ? Node::State::Open : Node::State::Done;
            if (node.state == Node::State::Done) {
                path.pop_back();
                continue;
            }
            Node& callee = m_nodes[node.calls[node.callsFollowed++]->text];
            if (callee.state == Node::State::New)
                path.push_back(&callee);
            else if (callee.state == Node::State::Open && !std::exchange(callee.isReported, true))
                found.push_back(describeCycle({std::ranges::find(path, &callee), path.end()}, severity));
        }
    }

    Diagnostic describeCycle(std::span<Node* const> cycle, Severity severity)
    {
        const auto lastCall = [](const Node* node) { return node->calls[node->callsFollowed - 1]; };
        const std::string_view name = cycle.back()->definition->name->text;
        Diagnostic diagnostic = finding(severity, m_facts.locateUse(*lastCall(cycle.back())),
                                        fmt::format("recursion: '{}' calls itself", name));
        if (cycle.size() > 1)
            diagnostic.message += fmt::format(" through '{}'", cycle.front()->definition->name->text);
        for (const Node* node : cycle.first(std::min(cycle.size() - 1, maxStepsShown)))
            diagnostic.children.push_back(
                finding(Severity::Note, m_facts.locateUse(*lastCall(node)),
                        fmt::format("'{}' calls '{}' here", node->definition->name->text, lastCall(node)->text)));
        return diagnostic;
    }

    ProgramFacts& m_facts;
    const Preprocessed& m_code;
    std::unordered_map<std::string_view, Node> m_nodes;
};

} // namespace

Diagnostics preflight(const ProgramSource& program, bool linked)
{
    ProgramFacts facts(program, linked);
    if (const std::string_view use = facts.preprocessed().runawayUse; !use.empty()) {
        Diagnostic runaway = finding(
            Severity::Error, facts.index().locate(use),
            fmt::format("the macro '{}' expands to more than {}{}", use, formatCount(maxExpansionSize), runawayEnding));
        runaway.help = "Macros that each use another several times multiply. Write a loop or a function instead.";
        return {runaway};
    }
    // With a brace missing, one function would seem to hold the calls of the next.
    const auto count = [&](std::string_view text) {
        return std::ranges::count(facts.preprocessed().tokens, text, &Token::text);
    };
    if (!facts.preprocessed().isReliable || count("{") != count("}"))
        return {};
    CallGraph graph(facts);
    Diagnostics found = graph.findRecursion();
    if (auto warning = graph.findPlainInline())
        found.push_back(std::move(*warning));
    return explainDiagnostics(std::move(found), program);
}

bool isRunawayMacro(const Diagnostic& diagnostic)
{
    return diagnostic.origin == Origin::Preflight && diagnostic.message.ends_with(runawayEnding);
}

std::optional<Diagnostic> checkLocalMemory(const ProgramSource& program, std::string_view kernel,
                                           std::uint64_t declaredBytes, std::uint64_t deviceBytes)
{
    if (declaredBytes <= deviceBytes)
        return std::nullopt;
    const std::string message = fmt::format("kernel '{}' declares {} of local memory, but the device has {}", kernel,
                                            formatBytes(declaredBytes), formatBytes(deviceBytes));
    return explainDiagnostics({finding(Severity::Error, {}, message)}, program).front();
}

} // namespace clyde
