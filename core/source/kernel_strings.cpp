#include "source/kernel_strings.h"

#include "base/text.h"
#include "source/c_tokens.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

namespace clyde {
namespace {

/// `%(name)s`, `${name}` or `$name`, none of which is OpenCL C.
std::optional<Unknowable> findPlaceholder(const MappedText& code, const std::vector<Token>& tokens)
{
    const auto textAt = [&tokens](std::size_t i) { return i < tokens.size() ? tokens[i].text : ""; };
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        const bool isNamed = textAt(i) == "%" && textAt(i + 1) == "(" && textAt(i + 3) == ")" &&
                             isAmong(textAt(i + 4), {"s", "d", "i", "f", "g"}) &&
                             tokens[i + 4].offset == tokens[i + 3].offset + 1;
        if (!isNamed && textAt(i) != "$")
            continue;
        const Token& last = tokens[std::min(i + (isNamed ? 4 : textAt(i + 1) == "{" ? 3 : 1), tokens.size() - 1)];
        const HostRange range = findInHost(code.stretches, tokens[i].offset, last.offset + last.text.size());
        return Unknowable{range.start, range.end - range.start};
    }
    return std::nullopt;
}

/// The functions, structs and constants that `code` defines at file scope.
std::set<std::string> namesDefinedIn(std::string_view code)
{
    std::vector<Token> tokens = tokenize(code);
    std::erase_if(tokens, [](const Token& token) { return token.inDirective; });
    std::set<std::string> names;
    std::string_view name;
    std::size_t depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view text = tokens[i].text;
        if (depth == 0 && tokens[i].kind == Token::Kind::Identifier &&
            !isAmong(text, {"struct", "union", "enum", "typedef", "__attribute__"}))
            name = text;
        if (depth == 0 && isAmong(text, {"{", "=", ";"})) {
            if (!name.empty() && (text != ";" || (i > 1 && tokens[i - 2].text == "}")))
                names.emplace(name);
            name = {};
        }
        if (isAmong(text, {"(", "[", "{"}))
            ++depth;
        else if (isAmong(text, {")", "]", "}"}) && depth > 0)
            --depth;
    }
    return names;
}

class StringChooser {
public:
    StringChooser(const HostStrings& strings, HostSyntax syntax, const std::vector<std::string>& wanted)
        : m_strings(strings)
    {
        for (const HostString& string : strings.pieces) {
            const std::vector<Token> tokens = tokenize(string.value.text);
            Piece& piece = m_pieces.emplace_back(Piece{string.unknown});
            if (!piece.unknown && syntax == HostSyntax::Python)
                piece.unknown = findPlaceholder(string.value, tokens);
            for (std::size_t i = 0; i < tokens.size(); ++i) {
                if (!piece.kernelAt && marksKernel(tokens, i))
                    piece.kernelAt = findInHost(string.value.stretches, tokens[i].offset, tokens[i].offset + 1).start;
                piece.opensBlock = piece.opensBlock || tokens[i].text == "{";
                piece.isWanted =
                    piece.isWanted || (piece.kernelAt && i + 1 < tokens.size() && tokens[i + 1].text == "(" &&
                                       std::ranges::count(wanted, tokens[i].text) > 0);
            }
        }
    }

    KernelStrings choose()
    {
        std::vector<Program> programs;
        for (const std::vector<std::size_t>& join : m_strings.joins)
            if (std::optional<Program> program = programOf(join))
                programs.push_back(std::move(*program));
        // Of two with the same kernel, the longer is the other with its preamble.
        std::ranges::stable_sort(programs, {},
                                 [](const Program& one) { return std::pair(one.kernelAt, -std::ssize(one.pieces)); });
        for (const bool takesWanted : {true, false})
            for (Program& program : programs)
                if (program.isWanted == takesWanted)
                    program.isTaken = take(program);

        std::set<std::size_t> joined;
        for (const Program& program : programs) {
            if (!program.isTaken)
                continue;
            if (!m_chosen.code.text.empty() && !m_chosen.code.text.ends_with('\n'))
                m_chosen.code.text += '\n';
            for (const std::size_t piece : program.pieces)
                if (joined.insert(piece).second)
                    m_chosen.code.append(m_strings.pieces[piece].value);
        }
        if (!m_chosen.refusal && !m_chosen.leftOut.empty() && (joined.empty() || m_strings.isAllStrings))
            m_chosen.refusal = m_chosen.leftOut.front();
        return std::move(m_chosen);
    }

private:
    struct Piece {
        std::optional<Unknowable> unknown;
        std::optional<std::size_t> kernelAt; ///< in the host
        bool opensBlock = false;
        bool isWanted = false;
        bool isTaken = false;
    };

    struct Program {
        std::vector<std::size_t> pieces;
        std::size_t kernelAt = 0;
        bool isWanted = false;
        bool isTaken = false;
    };

    /// What is unknown before or after all the text is as a rule the defines, which can be given in other ways.
    std::optional<Program> programOf(const std::vector<std::size_t>& join) const
    {
        const auto hasKernel = [this](std::size_t piece) { return m_pieces[piece].kernelAt.has_value(); };
        const auto kernel = std::ranges::find_if(join, hasKernel);
        if (!m_strings.isAllStrings &&
            (kernel == join.end() ||
             std::none_of(kernel, join.end(), [this](std::size_t piece) { return m_pieces[piece].opensBlock; })))
            return std::nullopt;
        auto first = join.begin();
        auto end = join.end();
        while (kernel != end && first != kernel && m_pieces[*first].unknown)
            ++first;
        while (end != first && m_strings.pieces[end[-1]].value.text.empty())
            --end;
        return Program{{first, end},
                       m_strings.isAllStrings ? join.front() : *m_pieces[*kernel].kernelAt,
                       std::any_of(first, end, [this](std::size_t piece) { return m_pieces[piece].isWanted; })};
    }

    bool take(const Program& program)
    {
        std::string added;
        std::set<std::size_t> seen;
        for (const std::size_t piece : program.pieces) {
            if (const std::optional<Unknowable>& unknown = m_pieces[piece].unknown) {
                if (program.isWanted && !m_chosen.refusal && m_defined.empty())
                    m_chosen.refusal = unknown;
                return leaveOut(*unknown);
            }
            if (!m_pieces[piece].isTaken && seen.insert(piece).second)
                added += m_strings.pieces[piece].value.text;
        }
        std::set<std::string> names = namesDefinedIn(added);
        for (const std::string& name : names)
            if (m_defined.contains(name) && !m_strings.isAllStrings)
                return leaveOut({program.kernelAt, 0, fmt::format("another string defines '{}' too", name)});
        m_defined.merge(names);
        for (const std::size_t piece : program.pieces)
            m_pieces[piece].isTaken = true;
        return true;
    }

    bool leaveOut(Unknowable why)
    {
        constexpr std::size_t mostListed = 100;
        if (m_chosen.leftOut.size() < mostListed &&
            std::ranges::count(m_chosen.leftOut, why.offset, &Unknowable::offset) == 0)
            m_chosen.leftOut.push_back(std::move(why));
        return false;
    }

    const HostStrings& m_strings;
    std::vector<Piece> m_pieces;
    std::set<std::string> m_defined;
    KernelStrings m_chosen;
};

} // namespace

KernelStrings chooseKernelStrings(const HostStrings& strings, HostSyntax syntax, const std::vector<std::string>& wanted)
{
    return StringChooser(strings, syntax, wanted).choose();
}

} // namespace clyde
