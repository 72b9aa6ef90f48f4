#include "diagnostics/preprocessor.h"

#include "base/wildcard.h"
#include "diagnostics/builtins.h"
#include "diagnostics/constant_expression.h"
#include "source/option_kinds.h"

namespace clyde {
namespace {

constexpr int maxIncludeDepth = 200;
constexpr std::size_t maxTokensRead = 20'000'000;

bool driverMayDefine(std::string_view name)
{
    const bool headerGuard = matchAny({"*_H", "*_H_", "*_H__", "*_CL", "*_CL_", "*_CL__", "*_INCLUDED*"}, name) &&
                             !name.starts_with("M_") && name.find("OPENCL") == name.npos;
    return !headerGuard &&
           (matchAny({"_*", "cl_*", "cles_*", "CL_*", "CLK_*", "FP_*", "M_*", "FLT_*", "DBL_*", "HALF_*", "POCL*",
                      "LLVM_*", "CLANG_*", "INTELFPGA_*", "ALTERA_*", "linux", "unix"},
                     name) ||
            isBuiltinName(name));
}

/// The order matters: a branch is as active as the least active of those around it.
enum class Activity { Off, Doubtful, On };

class Preprocessor {
public:
    Preprocessor(ProgramIndex& index, Preprocessed& result)
        : m_index(index), m_result(result), m_macros(result.expanders.emplace_back())
    {
        for (const Define& define : index.program().defines)
            m_macros.define(m_macros.keep(define.name + " " + define.value));
        for (const std::string& option : index.program().options)
            m_result.isReliable &= !option.starts_with("-U") && !choosesCpp(option);
        for (const std::string& path : index.program().forcedIncludes)
            if (const IndexedFile* header = index.find(path)) {
                ++m_includeDepth;
                readFile(*header);
                --m_includeDepth;
            }
    }

    void readFile(const IndexedFile& file)
    {
        m_tokensRead += file.tokens().size() + 100;
        m_result.isReliable &= ++m_includeDepth <= maxIncludeDepth && m_tokensRead <= maxTokensRead;
        for (auto rest = file.tokens(); !rest.empty() && m_result.isReliable;) {
            const bool directive = rest.front().inDirective;
            const auto end = std::find_if(rest.begin() + 1, rest.end(), [directive](const Token& token) {
                return directive ? token.startsLine : token.inDirective;
            });
            if (directive)
                readDirective(std::span(rest.begin() + 1, end), file);
            else
                readCode({rest.begin(), end});
            rest = {end, rest.end()};
            m_result.isReliable &= !m_macros.isExhausted();
        }
        --m_includeDepth;
    }

private:
    struct Conditional {
        Activity outer;
        Activity current = Activity::Off;
        Activity remaining = Activity::On; ///< the most that a later branch can be
        int braces = 0;                    ///< opened in the current branch, if that is doubtful
    };

    Activity activity() const { return m_conditionals.empty() ? Activity::On : m_conditionals.back().current; }

    void readCode(std::span<const Token> code)
    {
        if (activity() == Activity::Doubtful)
            checkBraces(code);
        while (activity() == Activity::On && !code.empty() && !m_macros.isExhausted()) {
            const Token* start = code.data();
            m_buffer.clear();
            m_macros.expandNext(code, m_buffer);
            if (m_macros.isExhausted() && m_result.isReliable &&
                m_macros.leastSizeOf({start, code.data()}) > maxExpansionSize)
                m_result.runawayUse = start->text;
            const std::size_t first = m_result.tokens.size();
            for (const ExpandedToken& token : m_buffer) {
                m_result.tokens.push_back(token);
                m_result.tokens.back().inDirective = false;
                m_result.origins.push_back(token.from);
            }
            if (m_buffer.size() != 1 || m_buffer[0].text.data() != start->text.data())
                m_result.expansions.push_back({textOf({start, code.data()}), first, m_result.tokens.size()});
        }
    }

    /// Leaving out a branch that opens or closes a block would join functions that are apart.
    void checkBraces(std::span<const Token> code)
    {
        int& braces = m_conditionals.back().braces;
        for (const Token& token : code) {
            braces += token.text == "{" ? 1 : token.text == "}" ? -1 : 0;
            m_result.isReliable &= braces >= 0;
        }
    }

    void readDirective(std::span<const Token> line, const IndexedFile& file)
    {
        const std::string_view name = line.empty() ? "" : line[0].text;
        const auto operands = line.subspan(line.empty() ? 0 : 1);
        if (name.starts_with("if"))
            m_conditionals.push_back({activity()});
        if (name.starts_with("if") || name.starts_with("el") || name == "endif")
            enterBranch(name, operands);
        else if (activity() == Activity::Off || operands.empty())
            return;
        else if (name == "define" || name == "undef")
            changeMacro(name == "define", operands);
        else if (name == "include")
            include(operands, file);
        else if (name == "pragma" && operands[0].text == "once" && activity() == Activity::On)
            m_readOnce.insert(&file);
        else if (name == "pragma" && operands[0].text == "pop_macro")
            m_result.isReliable = false;
    }

    void enterBranch(std::string_view directive, std::span<const Token> operands)
    {
        m_result.isReliable &= !m_conditionals.empty() && m_conditionals.back().braces == 0;
        if (!m_result.isReliable)
            return;
        if (directive == "endif")
            return m_conditionals.pop_back();
        Conditional& branch = m_conditionals.back();
        branch.current = std::min(branch.outer, branch.remaining);
        if (branch.current == Activity::Off || directive == "else")
            return;
        std::optional<bool> holds = directive.ends_with("def") ? isDefined(operands) : evaluate(operands);
        if (holds && directive.ends_with("ndef"))
            holds = !*holds;
        branch.current = std::min(branch.current, !holds ? Activity::Doubtful : *holds ? Activity::On : Activity::Off);
        branch.remaining = std::min(branch.remaining, !holds   ? Activity::Doubtful
                                                      : *holds ? Activity::Off
                                                               : Activity::On);
    }

    std::optional<bool> isDefined(std::span<const Token> name) const
    {
        if (!name.empty() && m_macros.isDefined(name[0].text))
            return true;
        if (name.empty() || m_result.doubtfulMacros.contains(name[0].text) || driverMayDefine(name[0].text))
            return std::nullopt;
        return false;
    }

    std::optional<bool> evaluate(std::span<const Token> condition)
    {
        const auto truth = [](std::optional<bool> value) {
            return value ? Token{Token::Kind::Number, *value ? "1" : "0"} : Token{Token::Kind::Identifier, "unknown"};
        };
        std::vector<Token> known;
        while (!condition.empty()) {
            if (condition[0].text == "defined" && condition.size() > 1) {
                const bool bracketed = condition[1].text == "(";
                known.push_back(truth(isDefined(condition.subspan(bracketed ? 2 : 1))));
                condition = condition.subspan(std::min<std::size_t>(bracketed ? 4 : 2, condition.size()));
                continue;
            }
            ExpandedTokens expanded;
            m_macros.expandNext(condition, expanded);
            for (const Token& token : expanded)
                known.push_back(token.kind == Token::Kind::Identifier && isDefined({&token, 1}) == false ? truth(false)
                                                                                                         : token);
        }
        const auto value = evaluateConstant(known);
        return value ? std::optional(*value != 0) : std::nullopt;
    }

    void changeMacro(bool defines, std::span<const Token> operands)
    {
        if (activity() == Activity::Doubtful)
            m_result.doubtfulMacros.insert(operands[0].text);
        else
            m_result.changedMacros.push_back(operands[0].text);
        if (defines && activity() == Activity::On)
            m_macros.define(operands);
        else
            m_macros.undefine(operands[0].text);
    }

    void include(std::span<const Token> operands, const IndexedFile& from)
    {
        const std::string_view written = textOf(operands);
        ExpandedTokens expanded;
        if (operands[0].kind == Token::Kind::Identifier)
            m_macros.expandNext(operands, expanded);
        const IndexedFile* header = findHeader(expanded.size() == 1 ? expanded[0].text : written, from);
        m_result.isReliable &= header || activity() == Activity::Doubtful;
        if (!header || m_readOnce.contains(header))
            return;
        m_result.includedAt.emplace(header->path(), written);
        readFile(*header);
    }

    const IndexedFile* findHeader(std::string_view quoted, const IndexedFile& from)
    {
        if (quoted.size() < 3)
            return nullptr;
        std::vector<std::string> folders = m_index.program().includeFolders;
        const bool besideFirst = m_includeDepth > 1 && quoted.starts_with('"');
        folders.insert(besideFirst ? folders.begin() : folders.end(), folderOf(from.path()));
        for (const std::string& folder : folders)
            if (const IndexedFile* header = m_index.find(resolvePath(folder, quoted.substr(1, quoted.size() - 2))))
                return header;
        return nullptr;
    }

    ProgramIndex& m_index;
    Preprocessed& m_result;
    MacroExpander& m_macros;
    std::vector<Conditional> m_conditionals;
    std::set<const IndexedFile*> m_readOnce;
    ExpandedTokens m_buffer;
    int m_includeDepth = 0;
    std::size_t m_tokensRead = 0;
};

} // namespace

Preprocessed preprocess(ProgramIndex& index, bool linked)
{
    Preprocessed result;
    std::optional<Preprocessor> preprocessor;
    for (const SourceFile& source : index.program().sources) {
        if (linked || !preprocessor)
            preprocessor.emplace(index, result);
        preprocessor->readFile(*index.find(source.path));
    }
    return result;
}

} // namespace clyde
