#include "diagnostics/folding.h"

#include "base/wildcard.h"
#include "diagnostics/analyses.h"
#include "diagnostics/symbols.h"

#include <set>
#include <tuple>

namespace clyde {
namespace {

constexpr std::size_t maxDeclarationTokens = 200;

bool isSyntaxError(const Diagnostic& diagnostic)
{
    return matchAny({"expected *", "extraneous *", "unexpected *", "cannot combine with *",
                     "function definition is not allowed here", "type specifier missing*", "non-ASCII *"},
                    diagnostic.message)
        .has_value();
}

/// Whether the compiler had to guess its way on, so that the rest of the line means little.
bool derails(const Diagnostic& diagnostic)
{
    return isSyntaxError(diagnostic) || !undeclaredNameIn(diagnostic.message).empty() ||
           diagnostic.message.ends_with("storage class specifier");
}

bool curesWholeFile(const Diagnostic& diagnostic)
{
    return !diagnostic.fixes.empty() && diagnostic.fixes[0].title.starts_with(wholeFileFixTitle);
}

bool onSameLine(const SourceLocation& a, const SourceLocation& b)
{
    return a.line > 0 && a.line == b.line && a.file == b.file;
}

/// A mistake further along the line that an undeclared name cannot have brought about.
bool standsAlone(const Diagnostic& later, const Diagnostic& cause)
{
    const std::string name = undeclaredNameIn(cause.message);
    return !name.empty() && later.location.column > cause.location.column + int(name.size()) + 1 &&
           matchAny({"expected ';' after expression", "no matching function for call to *"}, later.message);
}

class Folder {
public:
    explicit Folder(ProgramFacts& facts) : m_facts(facts) {}

    void add(Diagnostic diagnostic)
    {
        const std::optional<std::size_t> cause =
            diagnostic.severity == Severity::Note ? std::nullopt : findCause(diagnostic);
        if (!cause) {
            m_roots.push_back(std::move(diagnostic));
            remember(m_roots.size() - 1);
            return;
        }
        Diagnostic& root = m_roots[*cause];
        const bool outranks = diagnostic.severity < root.severity ||
                              (diagnostic.severity == root.severity && precedesOnLine(diagnostic, root));
        if (outranks) {
            std::swap(root, diagnostic);
            if (root.fixes.empty() && diagnostic.severity != root.severity)
                std::tie(root.help, root.fixes) = std::tie(diagnostic.help, diagnostic.fixes);
            remember(*cause);
        }
        if (diagnostic.message.ends_with("'?"))
            m_guessedLines.emplace(std::pair(diagnostic.location.file, diagnostic.location.line), *cause);
        shareFix(root, diagnostic, *cause);
        diagnostic.isNoise |= curesWholeFile(root) && curesWholeFile(diagnostic);
        diagnostic.help.clear();
        diagnostic.fixes.clear();
        root.children.push_back(std::move(diagnostic));
    }

    Diagnostics finish() { return std::move(m_roots); }

private:
    /// A name in one function, or in none.
    using ScopedName = std::pair<const Function*, std::string>;

    const Function* functionOf(const Diagnostic& diagnostic)
    {
        const IndexedFile* file = m_facts.index().find(diagnostic.location.file);
        const Token* token = file ? file->tokenAt(diagnostic.location) : nullptr;
        return token ? m_facts.functionAround(*file, *token) : nullptr;
    }

    /// Compilers hold back an undeclared name while they look for a correction, and so report it after its effects.
    static bool precedesOnLine(const Diagnostic& late, const Diagnostic& root)
    {
        return onSameLine(late.location, root.location) && late.location.column < root.location.column &&
               isSyntaxError(root) && !undeclaredNameIn(late.message).empty();
    }

    std::optional<std::size_t> causeOfName(const Function* scope, const std::string& name)
    {
        for (const Function* within : {scope, static_cast<const Function*>(nullptr)})
            if (const auto found = m_names.find({within, name}); found != m_names.end())
                return found->second;
        return std::nullopt;
    }

    std::optional<std::size_t> findCause(const Diagnostic& diagnostic)
    {
        const SourceLocation& at = diagnostic.location;
        if (curesWholeFile(diagnostic))
            if (const auto found = m_cures.find({at.file, diagnostic.fixes[0].title}); found != m_cures.end())
                return found->second;
        const std::string name = undeclaredNameIn(diagnostic.message) + undefinedSymbolIn(diagnostic.message);
        // Without the source, only neighbours fold, so that the log's order stays.
        if (const auto cause = causeOfName(functionOf(diagnostic), name);
            cause && (m_facts.index().find(at.file) || *cause + 1 == m_roots.size()))
            return cause;
        if (const auto parts = matchAny({"conflicting types for '<name>'", "static declaration of '<name>' follows*"},
                                        diagnostic.message))
            if (const auto found = m_implicit.find(parts->at("name"));
                found != m_implicit.end() && m_facts.index().find(at.file))
                return found->second;

        if (const auto found = m_guessedLines.find({at.file, at.line}); found != m_guessedLines.end() && name.empty())
            return found->second;
        if (const auto found = m_lines.find({at.file, at.line}); found != m_lines.end()) {
            const Diagnostic& root = m_roots[found->second];
            if (standsAlone(diagnostic, root) || standsAlone(root, diagnostic))
                return std::nullopt;
            const bool covered =
                at.column > root.location.column && at.column < root.location.column + root.location.length;
            const bool usesGuess = diagnostic.severity != Severity::Error || isSyntaxError(diagnostic) ||
                                   isSyntaxError(root) || matchAny({"*'?", "unknown type name *"}, root.message);
            const bool sameCure = diagnostic.message == root.message ||
                                  (!diagnostic.fixes.empty() && diagnostic.help == root.help && name.empty());
            if (covered || sameCure || precedesOnLine(diagnostic, root) ||
                (derails(root) && name.empty() && usesGuess && root.severity == Severity::Error))
                return found->second;
        }
        const bool lostItsPlace = matchAny({"expected '}'", "extraneous closing brace*",
                                            "function definition is not allowed here", "expected identifier or '('"},
                                           diagnostic.message)
                                      .has_value();
        const bool sameAdvice = m_lastSyntaxError && diagnostic.fixes.empty() && !diagnostic.help.empty() &&
                                diagnostic.help == m_roots[*m_lastSyntaxError].help &&
                                diagnostic.message == "expected expression";
        return lostItsPlace || sameAdvice ? m_lastSyntaxError : std::nullopt;
    }

    void remember(std::size_t index)
    {
        const Diagnostic& root = m_roots[index];
        if (root.severity == Severity::Note || root.location.line == 0)
            return;
        if (curesWholeFile(root))
            m_cures.emplace(std::pair(root.location.file, root.fixes[0].title), index);
        m_lines[{root.location.file, root.location.line}] = index;
        if (root.severity == Severity::Error && isSyntaxError(root))
            m_lastSyntaxError = index;
        if (const std::string name = undeclaredNameIn(root.message); !name.empty()) {
            // A name in capitals is taken for a missing define, which one edit cures everywhere.
            const bool isMacro =
                name.size() > 1 && std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
            m_names.emplace(ScopedName(isMacro ? nullptr : functionOf(root), name), index);
            if (!root.message.starts_with("use of"))
                m_implicit.emplace(name, index);
        }
        if (derails(root))
            rememberLostDeclarations(index);
    }

    /// A name that a broken line meant to declare is undeclared wherever it is used.
    void rememberLostDeclarations(std::size_t index)
    {
        const Diagnostic& root = m_roots[index];
        const IndexedFile* file = m_facts.index().find(root.location.file);
        const Tokens whole = file ? file->tokensOnLine(root.location.line) : Tokens();
        const Tokens line = whole.first(std::min(whole.size(), maxDeclarationTokens));
        bool inDeclaration = false;
        for (std::size_t i = 1; i + 1 < line.size(); ++i) {
            const std::size_t type = i - (i > 1 && line[i - 1].text.find_first_of("*&") == 0 ? 2 : 1);
            const bool startsStatement = type == 0 || type + 1 == i || isTypeWord(line[type].text) ||
                                         line[type - 1].text.find_first_of(";{") == 0;
            const bool followsType = line[type].kind == Token::Kind::Identifier && startsStatement &&
                                     line[type].text != "return" && line[type].text != "else";
            if (line[i].kind == Token::Kind::Identifier && line[i + 1].text.find_first_of("=;[,)") == 0 &&
                (followsType || (inDeclaration && line[i - 1].text == ","))) {
                m_names.emplace(ScopedName(functionOf(root), line[i].text), index);
                inDeclaration = true;
            }
            inDeclaration &= line[i].text.find_first_of(";(") != 0;
        }
    }

    void shareFix(Diagnostic& root, const Diagnostic& follower, std::size_t index)
    {
        if (root.fixes.empty() || follower.fixes.empty() || root.fixes[0].title != follower.fixes[0].title)
            return;
        const auto isNew = [&](const Replacement& edit) {
            return m_edits.emplace(index, edit.range.file, edit.range.line, edit.range.column).second;
        };
        std::vector<Replacement>& edits = root.fixes[0].replacements;
        if (!edits.empty() && isNew(edits.front()))
            std::ranges::for_each(edits, isNew);
        std::ranges::copy_if(follower.fixes[0].replacements, std::back_inserter(edits), isNew);
    }

    ProgramFacts& m_facts;
    Diagnostics m_roots;
    std::map<ScopedName, std::size_t> m_names;
    std::map<std::string, std::size_t> m_implicit;
    std::map<std::pair<std::string, int>, std::size_t> m_lines;
    std::map<std::pair<std::string, int>, std::size_t> m_guessedLines;  ///< where a follow-on made the compiler guess
    std::map<std::pair<std::string, std::string>, std::size_t> m_cures; ///< by file and title
    std::set<std::tuple<std::size_t, std::string, int, int>> m_edits;
    std::optional<std::size_t> m_lastSyntaxError;
};

} // namespace

Diagnostics foldFollowOns(Diagnostics diagnostics, ProgramFacts& facts)
{
    Folder folder(facts);
    for (Diagnostic& diagnostic : diagnostics)
        folder.add(std::move(diagnostic));
    return folder.finish();
}

} // namespace clyde
