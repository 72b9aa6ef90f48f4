#include "diagnostics/preflight.h"

#include "base/units.h"
#include "base/wildcard.h"
#include "diagnostics/explain.h"
#include "diagnostics/name_graph.h"
#include "diagnostics/program_facts.h"
#include "diagnostics/runaway_macros.h"
#include "source/option_kinds.h"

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

class CallGraph {
public:
    explicit CallGraph(const std::vector<FunctionFacts>& functions) : m_functions(functions)
    {
        for (const FunctionFacts& function : functions)
            if (function.isDefinition)
                m_nodes[function.id].function = &function;
    }

    /// An error for each cycle that a kernel reaches, and a warning for each of the others.
    Diagnostics findRecursion()
    {
        Diagnostics found;
        for (const bool fromKernels : {true, false})
            for (const FunctionFacts& function : m_functions)
                if (function.isDefinition && function.isKernel == fromKernels)
                    search(m_nodes[function.id], fromKernels ? Severity::Error : Severity::Warning, found);
        return found;
    }

private:
    struct Node {
        const FunctionFacts* function = nullptr; ///< null for one with no body
        enum class State { New, Open, Done } state = State::New;
        std::size_t callsFollowed = 0;
        bool isReported = false;

        const SourceLocation& lastCall() const { return function->callees[callsFollowed - 1].location; }
    };

    void search(Node& root, Severity severity, Diagnostics& found)
    {
        std::vector<Node*> path{&root};
        while (!path.empty()) {
            Node& node = *path.back();
            const bool hasMore = node.function && node.callsFollowed < node.function->callees.size();
            node.state = hasMore ? Node::State::Open : Node::State::Done;
            if (!hasMore) {
                path.pop_back();
                continue;
            }
            Node& callee = m_nodes[node.function->callees[node.callsFollowed++].id];
            if (callee.state == Node::State::New)
                path.push_back(&callee);
            else if (callee.state == Node::State::Open && !std::exchange(callee.isReported, true))
                found.push_back(describeCycle({std::ranges::find(path, &callee), path.end()}, severity));
        }
    }

    static Diagnostic describeCycle(std::span<Node* const> cycle, Severity severity)
    {
        Diagnostic diagnostic = finding(severity, cycle.back()->lastCall(),
                                        fmt::format("recursion: '{}' calls itself", cycle.back()->function->name));
        if (cycle.size() > 1)
            diagnostic.message += fmt::format(" through '{}'", cycle.front()->function->name);
        for (std::size_t i = 0; i < std::min(cycle.size() - 1, maxStepsShown); ++i)
            diagnostic.children.push_back(
                finding(Severity::Note, cycle[i]->lastCall(),
                        fmt::format("'{}' calls '{}' here", cycle[i]->function->name, cycle[i + 1]->function->name)));
        return diagnostic;
    }

    const std::vector<FunctionFacts>& m_functions;
    std::unordered_map<std::string_view, Node> m_nodes;
};

/// A macro that says "inline" is its author's own way of choosing for each driver, and does not count.
bool isPlainInline(const Function& function, const NameGraph& names)
{
    if (!function.says("inline"))
        return false;
    std::vector<std::string_view> words;
    std::transform(function.head.data(), function.name, std::back_inserter(words), std::mem_fn(&Token::text));
    return std::ranges::none_of(names.reachedFrom(words), [](std::string_view word) {
        return matchAny({"static", "extern", "kernel", "__kernel", "*always_inline*", "*overloadable*"}, word)
            .has_value();
    });
}

/// One warning for all of them, since a program that has one usually has many.
std::optional<Diagnostic> findPlainInline(ProgramFacts& facts, const NameGraph& names)
{
    std::unordered_multimap<std::string_view, std::pair<const IndexedFile*, const Token*>> linkable;
    for (const IndexedFile* file : facts.index().files())
        for (const Function& function : facts.functionsIn(*file))
            if (!isPlainInline(function, names))
                linkable.emplace(function.name->text, std::pair(file, function.name));
    const auto isLinkable = [&](const Function& function) {
        const auto [first, last] = linkable.equal_range(function.name->text);
        return std::any_of(first, last, [&](const auto& entry) {
            const auto [file, name] = entry.second;
            return facts.isKept(*file, *name);
        });
    };
    std::optional<Diagnostic> warning;
    for (const IndexedFile* file : facts.index().files()) {
        for (const Function& function : facts.functionsIn(*file)) {
            const std::string_view name = function.name->text;
            const auto word = std::ranges::find(function.head, "inline", &Token::text);
            if (!isPlainInline(function, names) || !names.isMentioned(name) || isLinkable(function) ||
                !facts.isKept(*file, *word))
                continue;
            const SourceLocation at = file->locate(word->text);
            if (!warning) {
                warning = finding(Severity::Warning, at,
                                  fmt::format("'{}' is inline but not static, which some drivers fail to link", name));
                warning->fixes.push_back({"Use 'static inline'"});
            }
            warning->fixes[0].replacements.push_back({at, "static inline"});
        }
    }
    return warning;
}

} // namespace

Diagnostics preflight(const ProgramSource& program, const Compiler& compiler)
{
    ProgramFacts facts(program, compiler);
    if (const std::string_view use = findRunawayMacro(facts.index(), compiler); !use.empty()) {
        Diagnostic runaway = finding(
            Severity::Error, facts.index().locate(use),
            fmt::format("the macro '{}' expands to more than {}{}", use, formatCount(maxExpansionSize), runawayEnding));
        runaway.help = "Macros that each use another several times multiply. Write a loop or a function instead.";
        return {runaway};
    }
    const NameGraph names(facts.index());
    Diagnostics found;
    if (names.mayRecurse() && facts.compiled().isComplete)
        found = CallGraph(facts.compiled().functions).findRecursion();
    if (auto warning = std::ranges::any_of(program.options, choosesCpp) ? std::nullopt : findPlainInline(facts, names))
        found.push_back(std::move(*warning));
    return explainDiagnostics(std::move(found), program, compiler);
}

bool isRunawayMacro(const Diagnostic& diagnostic)
{
    return diagnostic.origin == Origin::Preflight && diagnostic.message.ends_with(runawayEnding);
}

std::optional<Diagnostic> checkLocalMemory(const ProgramSource& program, std::string_view kernel,
                                           std::uint64_t declaredBytes, std::uint64_t deviceBytes,
                                           const Compiler& compiler)
{
    if (declaredBytes <= deviceBytes)
        return std::nullopt;
    const std::string message = fmt::format("kernel '{}' declares {} of local memory, but the device has {}", kernel,
                                            formatBytes(declaredBytes), formatBytes(deviceBytes));
    return explainDiagnostics({finding(Severity::Error, {}, message)}, program, compiler).front();
}

} // namespace clyde
