#include "plan/certain_overrun.h"

#include "base/text.h"
#include "base/units.h"
#include "source/c_tokens.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>

namespace clyde {
namespace {

using TokenSpan = std::span<const Token>;

bool startsWithTokens(TokenSpan tokens, std::initializer_list<std::string_view> texts)
{
    return tokens.size() >= texts.size() && std::ranges::equal(tokens.first(texts.size()), texts, {}, &Token::text);
}

/// What follows the opening brace of each definition of the kernel.
std::vector<TokenSpan> bodiesOfKernel(TokenSpan tokens, std::string_view kernel)
{
    std::vector<TokenSpan> bodies;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (!startsWithTokens(tokens.subspan(at), {kernel, "("}))
            continue;
        while (at < tokens.size() && tokens[at].text != "{" && tokens[at].text != ";")
            ++at;
        if (at < tokens.size() && tokens[at].text == "{")
            bodies.push_back(tokens.subspan(at + 1));
    }
    return bodies;
}

/// Whether what follows may not be reached: a branch, a directive, or a call that might be a macro for one.
bool mayDivert(TokenSpan rest)
{
    constexpr std::array words{"do", "else", "return", "goto", "sizeof", "?", "&", "|", "{", "}"};
    const bool isCall = rest[0].kind == Token::Kind::Identifier && startsWithTokens(rest.subspan(1), {"("});
    return rest[0].inDirective || (isCall && !rest[0].text.starts_with("get_")) ||
           std::ranges::find(words, rest[0].text) != words.end();
}

/// The tokens of `pointer[id]`, if the body reaches it without a branch.
TokenSpan findIndexingById(TokenSpan body, std::string_view pointer)
{
    std::set<std::string_view> ids;
    for (std::size_t at = 0; at + 3 < body.size() && !mayDivert(body.subspan(at)); ++at) {
        const TokenSpan rest = body.subspan(at);
        if (startsWithTokens(rest, {pointer, "[", "get_global_id", "(", "0", ")", "]"}))
            return rest.first(7);
        if (startsWithTokens(rest, {pointer, "[", rest[2].text, "]"}) && ids.contains(rest[2].text))
            return rest.first(4);
        if (rest[0].text == pointer && rest[1].text != "[")
            return {};
        const bool isWide = at > 0 && (body[at - 1].text == "size_t" || body[at - 1].text.ends_with("int") ||
                                       body[at - 1].text.ends_with("long"));
        if (isWide && startsWithTokens(rest.subspan(1), {"=", "get_global_id", "(", "0", ")", ";"}))
            ids.insert(rest[0].text);
        else if (at == 0 || body[at - 1].text != "[" || rest[1].text != "]")
            ids.erase(rest[0].text);
    }
    return {};
}

/// How far into an element an access certainly reaches, given the tokens after its subscript.
std::uint64_t bytesReached(const ElementType& type, TokenSpan after)
{
    const std::vector<Column> columns = columnsOf(type);
    const bool isPart = after.size() > 1 && (after[0].text == "." || after[0].text == "[");
    const Column& last =
        isPart ? columns[findColumns(type, after[1].text).value_or(ColumnRange()).first] : columns.back();
    return last.offset + sizeOf(last.scalar);
}

} // namespace

std::optional<Error> findCertainOverrun(const ProgramSource& source, const Reinterpretation& use,
                                        const LaunchSizes& sizes)
{
    const ElementType& type = use.pointee;
    const std::uint64_t bytes = use.buffer.contents.byteSize();
    const std::uint64_t first = sizes.offset.empty() ? 0 : sizes.offset[0];
    const Int128 lastStart = Int128(first + sizes.global[0] - 1) * type.size;
    if (lastStart + type.size <= bytes)
        return std::nullopt;

    const std::string text = source.joinedText();
    const std::vector<Token> tokens = tokenize(text);
    const std::vector<TokenSpan> bodies = bodiesOfKernel(tokens, use.kernel);
    const TokenSpan access = bodies.size() == 1 ? findIndexingById(bodies[0], use.parameter) : TokenSpan();
    if (access.empty() ||
        lastStart + bytesReached(type, TokenSpan(tokens).subspan(&access.back() + 1 - tokens.data())) <= bytes)
        return std::nullopt;

    const LineIndex lines(text);
    SourceLocation location = source.locateJoinedLine(lines.lineAt(access[0].offset));
    location.column = lines.columnAt(access[0].offset);
    location.length = static_cast<int>(access.back().offset + 1 - access[0].offset);
    return Error{fmt::format("this reaches past the end of '{}': {} takes {} bytes; {} bytes hold {} but {} "
                             "work-items were launched{}",
                             use.buffer.name, type.name, type.size, bytes, formatCount(bytes / type.size, "element"),
                             sizes.global[0], first > 0 ? fmt::format(", from offset {}", first) : ""),
                 location,
                 fmt::format("'{}' is declared with the type {}. Declare it as {}, and Clyde lays it out as the device "
                             "does{}.",
                             use.buffer.name, use.buffer.contents.type.name, type.name,
                             type.width == 3 ? "; or read packed triples with vload3()" : "")};
}

} // namespace clyde
