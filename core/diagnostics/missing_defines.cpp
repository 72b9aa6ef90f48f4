#include "diagnostics/missing_defines.h"

#include "base/text.h"
#include "base/units.h"
#include "base/wildcard.h"
#include "diagnostics/functions.h"
#include "diagnostics/symbols.h"

#include <algorithm>
#include <map>
#include <set>

namespace clyde {
namespace {

bool belongsToCompiler(std::string_view name)
{
    return matchAny({"defined", "_*", "cl_*", "CL_*", "CLK_*", "FP_*", "FLT_*", "DBL_*", "M_PI*", "M_E", "NULL"}, name)
        .has_value();
}

bool isInCapitals(std::string_view name)
{
    return std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
}

/// A word that ends its line, as in `f(x`, is no type for the name that starts the next one.
bool isHalfTyped(Tokens tokens, std::size_t at)
{
    return at + 1 < tokens.size() && tokens[at + 1].startsLine && !isInCapitals(tokens[at].text);
}

/// False for `#ifdef A` and `#if defined(A) || B`, which only a define can make true.
bool mayHoldWithoutDefines(Tokens condition)
{
    return std::ranges::any_of(condition, [](const Token& token) {
        return isAmong(token.text, {"ifndef", "!", "<", "="});
    });
}

/// What a program's tokens show of some names. No condition is evaluated.
class NameSurvey {
public:
    struct Use {
        std::string role = "a value";
        Define standIn;
        bool isVariable = false;
        bool isDefined = false;
        std::vector<MissingDefine> conditions; ///< the names that decide whether its first definition is read
    };

    NameSurvey(const ProgramSource& program, const std::set<std::string>& names)
    {
        for (const std::string& name : names)
            m_uses[name].standIn = {name, "1"};
        for (const Define& define : program.defines)
            m_macros.insert(define.name.substr(0, define.name.find('(')));
        for (const auto* files : {&program.sources, &program.headers})
            for (const SourceFile& file : *files)
                scan(file);
    }

    const Use& useOf(const std::string& name) const { return m_uses.at(name); }

    /// The names in the condition around an #error there.
    std::vector<MissingDefine> demandedAt(const SourceLocation& place) const
    {
        const auto found = m_demands.find({place.file, place.line});
        return found == m_demands.end() ? std::vector<MissingDefine>() : undefinedAmong(found->second);
    }

    std::vector<MissingDefine> undefinedAmong(std::vector<MissingDefine> tested) const
    {
        std::erase_if(tested, [this](const MissingDefine& one) { return m_macros.contains(one.name); });
        return tested;
    }

private:
    void scan(const SourceFile& file)
    {
        const std::vector<Token> tokens = tokenize(file.text);
        const LineIndex lines(file.text);
        std::vector<Tokens> conditions;
        std::set<const Token*> pastFirstBranch;
        const auto tested = [&] {
            return conditions.empty() ? std::vector<MissingDefine>() : namesIn(conditions.back(), file.path, lines);
        };
        const auto textAt = [&tokens](std::size_t i) { return i < tokens.size() ? tokens[i].text : ""; };
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            if (tokens[i].startsLine && tokens[i].inDirective) {
                const std::string_view directive = textAt(i + 1);
                if (isAmong(directive, {"if", "ifdef", "ifndef"}))
                    conditions.emplace_back(tokens.begin() + std::ptrdiff_t(i),
                                            std::find_if(tokens.begin() + std::ptrdiff_t(i) + 1, tokens.end(),
                                                         std::mem_fn(&Token::startsLine)));
                else if (directive == "endif" && !conditions.empty())
                    conditions.pop_back();
                else if (directive.starts_with("el") && !conditions.empty())
                    pastFirstBranch.insert(conditions.back().data());
                else if (directive == "define")
                    m_macros.emplace(textAt(i + 2));
                else if (directive == "error" && !conditions.empty() &&
                         (pastFirstBranch.contains(conditions.back().data()) ||
                          mayHoldWithoutDefines(conditions.back())))
                    m_demands[{file.path, lines.lineAt(tokens[i].offset)}] = tested();
            }
            const auto use = tokens[i].kind == Token::Kind::Identifier ? m_uses.find(tokens[i].text) : m_uses.end();
            if (use == m_uses.end())
                continue;
            const bool isDefinition = (textAt(i - 1) == "define" && textAt(i - 2) == "#") ||
                                      (textAt(i + 1) == ";" && (textAt(i - 1) == "}" || textAt(i - 2) == "typedef" ||
                                                                textAt(i - 3) == "typedef"));
            if (isDefinition && !std::exchange(use->second.isDefined, true))
                use->second.conditions = tested();
            else if (!isDefinition && (!tokens[i].inDirective || (i + 1 < tokens.size() && !tokens[i + 1].startsLine)))
                noteUse(use->second, use->first, textAt(i - 1), isHalfTyped(tokens, i) ? "" : textAt(i + 1),
                        textAt(i + 2));
        }
    }

    static void noteUse(Use& use, const std::string& name, std::string_view before, std::string_view next,
                        std::string_view third)
    {
        const bool followsSpace =
            isAmong(before, {"global", "__global", "local", "__local", "constant", "__constant", "const", "typedef"});
        if (isTypeWord(next) && next != "const") {
            use = {"a qualifier", {name, ""}, use.isVariable, use.isDefined, use.conditions};
        } else if (followsSpace || isIdentifier(next) || (next == "*" && third == ")")) {
            if (use.role != "a qualifier")
                use = {"a type", {name, "int"}, use.isVariable, use.isDefined, use.conditions};
        } else if (next == "(" && use.role == "a value") {
            use.role = "a function";
            use.standIn = {name + "(...)", "1"};
        } else if (next == "[" || next == "." || (next == "=" && third != "=") || isTypeWord(before)) {
            use.isVariable = true;
        }
    }

    static std::vector<MissingDefine> namesIn(Tokens condition, const std::string& path, const LineIndex& lines)
    {
        std::vector<MissingDefine> names;
        for (std::size_t i = 2; i < condition.size(); ++i) {
            const Token& token = condition[i];
            if (token.kind != Token::Kind::Identifier || belongsToCompiler(token.text))
                continue;
            const bool isCompared = i + 3 < condition.size() && condition[i + 2].text == "=" &&
                                    condition[i + 3].kind == Token::Kind::Number;
            names.push_back({std::string(token.text),
                             "a condition",
                             {path, lines.lineAt(token.offset), lines.columnAt(token.offset), int(token.text.size())},
                             {std::string(token.text), isCompared ? std::string(condition[i + 3].text) : "1"}});
        }
        return names;
    }

    std::map<std::string, Use, std::less<>> m_uses;
    std::set<std::string> m_macros;
    std::map<std::pair<std::string, int>, std::vector<MissingDefine>> m_demands;
};

/// The catalogue knows better about a name for which it neither guesses a spelling nor speaks of defines.
std::string possibleDefineIn(const Diagnostic& error)
{
    const std::string name = error.severity == Severity::Error ? undeclaredNameIn(error.message) : "";
    const bool isExplained = error.fixes.empty() ? !error.help.empty() && error.help.find("define") == std::string::npos
                                                 : !isInCapitals(name);
    return isExplained || belongsToCompiler(name) || !isIdentifier(name) ? "" : name;
}

} // namespace

std::vector<MissingDefine> findMissingDefines(const Diagnostics& diagnostics, const ProgramSource& program,
                                              bool lacksOthers)
{
    std::set<std::string> names;
    for (const Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.message.find("file not found") != std::string::npos) // which may hold them all
            return {};
        names.insert(possibleDefineIn(diagnostic));
    }
    if (!hasErrors(diagnostics))
        return {};

    const NameSurvey survey(program, names);
    std::vector<MissingDefine> missing;
    bool isSure = lacksOthers;
    const auto add = [&](const std::vector<MissingDefine>& found, bool areSure) {
        for (const MissingDefine& one : found) {
            isSure = isSure || areSure;
            if (std::ranges::count(missing, one.name, &MissingDefine::name) == 0)
                missing.push_back(one);
        }
    };
    for (const Diagnostic& error : diagnostics) {
        if (error.severity == Severity::Error)
            add(survey.demandedAt(error.location), true);
        const std::string name = possibleDefineIn(error);
        if (name.empty())
            continue;
        const NameSurvey::Use& use = survey.useOf(name);
        const bool looksLikeMacro = isInCapitals(name) || use.role == "a type";
        if (use.isDefined)
            add(survey.undefinedAmong(use.conditions), true);
        else if (!use.isVariable)
            add({{name, use.role, error.location, use.standIn}}, looksLikeMacro && error.fixes.empty());
    }
    return isSure ? missing : std::vector<MissingDefine>();
}

Diagnostics listMissingDefines(Diagnostics diagnostics, const std::vector<MissingDefine>& missing,
                               const Diagnostics& remaining)
{
    const auto isAbout = [&](const Diagnostic& one) { return undeclaredNameIn(one.message) == missing.front().name; };
    const auto own = std::ranges::find_if(diagnostics, isAbout);
    Diagnostics listed{
        missing.size() == 1 && own != diagnostics.end() ? *own : Diagnostic{.origin = firstError(diagnostics)->origin}};
    Diagnostic& list = listed.front();
    std::erase_if(list.children, [](const Diagnostic& child) { return child.severity != Severity::Note; });
    if (list.message.empty()) {
        std::vector<std::string> names;
        for (const MissingDefine& one : missing) {
            names.push_back(one.name);
            list.children.push_back({.severity = Severity::Note,
                                     .origin = list.origin,
                                     .location = one.location,
                                     .message = fmt::format("{} is used here as {}", one.name, one.role),
                                     .role = Role::Detail});
        }
        list.location = missing.front().location;
        list.message =
            fmt::format("the program lacks {}: {}", formatCount(names.size(), "define"), fmt::join(names, ", "));
        list.help =
            fmt::format("Give the values that its host would pass, in the experiment's [defines] or with -D {}=VALUE. "
                        "A name that is no define needs a declaration, perhaps from another of the project's files.",
                        fmt::join(names, "=VALUE -D "));
    }
    for (Diagnostic& diagnostic : diagnostics) {
        const auto isSame = [&at = diagnostic.location](const Diagnostic& other) {
            return other.location.file == at.file && other.location.line == at.line &&
                   other.location.column == at.column;
        };
        const auto isListed = [name = undeclaredNameIn(diagnostic.message)](const MissingDefine& one) {
            return one.name == name;
        };
        if (std::ranges::any_of(remaining, isSame) && std::ranges::none_of(missing, isListed))
            listed.push_back(std::move(diagnostic));
    }
    return listed;
}

} // namespace clyde
