// The part of MacroExpander that measures an expansion which is too large to make.

#include "diagnostics/macro_expander.h"
#include "diagnostics/program_index.h"

#include <algorithm>

namespace clyde {

/// An expansion's size is linear in those of its arguments, so each macro is measured once. What is pasted, quoted,
/// or handed to a macro that only expansion would reveal counts as nothing.
class MacroExpander::Measurer {
public:
    explicit Measurer(const MacroExpander& expander) : m_macros(expander.m_macros) {}

    /// The tokens of its own, then how often each of `parameters` stands in it.
    using Size = std::vector<double>;

    Size measure(std::span<const Token> code, std::span<const std::string_view> parameters)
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
                const bool isCall = macro->second.takesArguments && isAt(at + 1, "(");
                const std::size_t close = isCall ? std::min(closingBracket(code, at + 1), code.size()) : at;
                if (isCall == macro->second.takesArguments)
                    addUse(size, macro->second, isCall ? code.subspan(at + 2, close - at - 2) : code.first(0),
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
    void addUse(Size& size, const Macro& macro, std::span<const Token> arguments,
                std::span<const std::string_view> parameters)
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

    const std::unordered_map<std::string_view, Macro>& m_macros;
    std::unordered_map<const Macro*, Size> m_sizes;
    std::ptrdiff_t m_tokensLeft = 10'000'000;
    int m_depth = 0;
};

double MacroExpander::leastSizeOf(std::span<const Token> code) const
{
    return Measurer(*this).measure(code, {}).front();
}

} // namespace clyde
