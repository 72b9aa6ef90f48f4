#include "diagnostics/runaway_macros.h"

#include "diagnostics/macros.h"

#include <unordered_map>

namespace clyde {
namespace {

/// An expansion's size is linear in those of its arguments, so each macro is measured once. What is pasted, quoted,
/// or handed to a macro that only expansion would reveal counts as nothing.
class Measurer {
public:
    void define(const Macro& macro) { m_macros[macro.name] = &macro; }
    bool isDefined(std::string_view name) const { return m_macros.contains(name); }

    /// The tokens of its own, then how often each of `parameters` stands in it.
    using Size = std::vector<double>;

    Size measure(Tokens code, std::span<const std::string_view> parameters)
    {
        constexpr int mostNesting = 200;
        Size size(1 + parameters.size());
        m_tokensLeft -= std::ssize(code) + std::ssize(size);
        if (m_depth == mostNesting || m_tokensLeft < 0)
            return size;
        ++m_depth;
        for (std::size_t at = 0; at < code.size(); ++at) {
            const auto isAt = [code](std::size_t i, std::string_view text) {
                return i < code.size() && code[i].text == text;
            };
            const auto parameter = std::ranges::find(parameters, code[at].text);
            const auto macro = m_macros.find(code[at].text);
            const bool isOperand = isAt(at - 1, "#") || isAt(at + 1, "#");
            if (!isOperand && parameter != parameters.end()) {
                ++size[1 + (parameter - parameters.begin())];
            } else if (!isOperand && macro != m_macros.end()) {
                const bool isCall = macro->second->takesArguments && isAt(at + 1, "(");
                const std::size_t close = isCall ? std::min(closingBracket(code, at + 1), code.size()) : at;
                if (isCall == macro->second->takesArguments)
                    addUse(size, *macro->second, isCall ? code.subspan(at + 2, close - at - 2) : code.first(0),
                           parameters);
                at = close;
            } else if (!isOperand) {
                ++size[0];
                continue;
            }
            while (isAt(at + 1, "("))
                at = closingBracket(code, at + 1);
        }
        --m_depth;
        return size;
    }

private:
    void addUse(Size& size, const Macro& macro, Tokens arguments, std::span<const std::string_view> parameters)
    {
        // The first entry serves meanwhile, for a macro that names itself.
        if (m_sizes.try_emplace(&macro, 1 + macro.parameters.size()).second)
            m_sizes[&macro] = measure(macro.body, macro.parameters);
        const Size own = m_sizes[&macro];
        size[0] += own[0];
        for (std::size_t index = 1; index < own.size() && !arguments.empty(); ++index) {
            const bool takesRest = macro.isVariadic && index + 1 == own.size();
            std::size_t end = 0;
            for (; end < arguments.size() && (takesRest || arguments[end].text != ","); ++end)
                if (arguments[end].text == "(")
                    end = std::min(closingBracket(arguments, end), arguments.size() - 1);
            const Size argument = own[index] > 0 ? measure(arguments.first(end), parameters) : Size();
            for (std::size_t term = 0; term < argument.size(); ++term)
                size[term] = std::min(size[term] + own[index] * argument[term], largestSize);
            arguments = arguments.subspan(std::min(end + 1, arguments.size()));
        }
    }

    static constexpr double largestSize = 1e30;

    std::unordered_map<std::string_view, const Macro*> m_macros;
    std::unordered_map<const Macro*, Size> m_sizes;
    std::ptrdiff_t m_tokensLeft = 10'000'000;
    int m_depth = 0;
};

/// The text of each use that is too large. `counts` says whether the preprocessor reaches a name.
std::vector<std::string_view> findLargeUses(ProgramIndex& index, const std::function<bool(std::string_view)>& counts)
{
    const WrittenMacros macros(index);
    if (macros.all().empty())
        return {};
    Measurer measurer;
    for (const Macro& macro : macros.all())
        if (counts(macro.name))
            measurer.define(macro);
    std::vector<std::string_view> uses;
    for (const IndexedFile* file : index.files()) {
        const Tokens code = file->tokens();
        for (std::size_t at = 0; at < code.size(); ++at) {
            if (code[at].kind != Token::Kind::Identifier || code[at].inDirective || !measurer.isDefined(code[at].text))
                continue;
            const std::size_t first = at;
            while (at + 1 < code.size() && code[at + 1].text == "(")
                at = std::min(closingBracket(code, at + 1), code.size() - 1);
            const Tokens use = code.subspan(first, at + 1 - first);
            if (measurer.measure(use, {}).front() > maxExpansionSize && counts(use[0].text))
                uses.push_back(textOf(use));
        }
    }
    return uses;
}

ProgramSource withBlanks(const ProgramSource& program, std::span<const std::string_view> parts, ProgramIndex& index)
{
    ProgramSource blanked = program;
    for (const std::string_view part : parts) {
        const std::string path = index.locate(part).file;
        const std::ptrdiff_t offset = part.data() - index.find(path)->text().data();
        for (auto* files : {&blanked.sources, &blanked.headers})
            for (SourceFile& file : *files)
                if (file.path == path)
                    std::ranges::replace_if(
                        std::span(file.text).subspan(offset, part.size()),
                        [](char c) { return c != '\n' && c != '\r'; }, ' ');
    }
    return blanked;
}

} // namespace

std::string_view findRunawayMacro(ProgramIndex& index, const Compiler& compiler)
{
    std::vector<std::string_view> uses = findLargeUses(index, [](std::string_view) { return true; });
    if (uses.empty())
        return {};
    if (const CompilerFacts facts = compiler.ask(withBlanks(index.program(), uses, index), {}); facts.isComplete)
        uses = findLargeUses(index, [&](std::string_view name) {
            const SourceLocation place = index.locate(name);
            return place.file.empty() || facts.keeps(place, index.program());
        });
    return uses.empty() ? std::string_view() : tokenize(uses.front()).front().text;
}

} // namespace clyde
