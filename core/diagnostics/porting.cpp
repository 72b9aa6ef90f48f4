#include "diagnostics/porting.h"

#include "diagnostics/availability.h"
#include "diagnostics/type_names.h"
#include <set>

namespace clyde {
namespace {

struct OddCharacter {
    std::string_view bytes;
    std::string_view name;
    std::string_view plain;
};

constexpr OddCharacter oddCharacters[] = {{"\u00A0", "a no-break space", " "},
                                          {"\u202F", "a narrow no-break space", " "},
                                          {"\u2002", "an en space", " "},
                                          {"\u2003", "an em space", " "},
                                          {"\u2007", "a figure space", " "},
                                          {"\u2009", "a thin space", " "},
                                          {"\u200A", "a hair space", " "},
                                          {"\u3000", "an ideographic space", " "},
                                          {"\u2028", "a line separator", " "},
                                          {"\u200B", "a zero-width space", ""},
                                          {"\u200C", "a zero-width non-joiner", ""},
                                          {"\u200D", "a zero-width joiner", ""},
                                          {"\u2060", "a word joiner", ""},
                                          {"\uFEFF", "a byte-order mark", ""},
                                          {"\u00AD", "a soft hyphen", ""},
                                          {"\u2212", "a minus sign", "-"},
                                          {"\u2010", "a typographic hyphen", "-"},
                                          {"\u2011", "a no-break hyphen", "-"},
                                          {"\u2013", "an en dash", "-"},
                                          {"\u2014", "an em dash", "--"},
                                          {"\u201C", "a curly quote", "\""},
                                          {"\u201D", "a curly quote", "\""},
                                          {"\u2018", "a curly quote", "'"},
                                          {"\u2019", "a curly quote", "'"},
                                          {"\u2217", "an asterisk operator", "*"},
                                          {"\u00D7", "a multiplication sign", "*"},
                                          {"\u00F7", "a division sign", "/"},
                                          {"\u2264", "a less-or-equal sign", "<="},
                                          {"\u2265", "a greater-or-equal sign", ">="},
                                          {"\u2260", "a not-equal sign", "!="},
                                          {"\u02C6", "a circumflex accent", "^"},
                                          {"\uFB01", "a ligature", "fi"},
                                          {"\uFB02", "a ligature", "fl"},
                                          {"\u037E", "a Greek question mark", ";"},
                                          {"\uFF1B", "a full-width semicolon", ";"},
                                          {"\uFF0C", "a full-width comma", ","},
                                          {"\uFF1A", "a full-width colon", ":"},
                                          {"\uFF08", "a full-width bracket", "("},
                                          {"\uFF09", "a full-width bracket", ")"}};

/// The one that starts at `token`, which is a single byte of it; or null.
const OddCharacter* oddCharacterAt(const IndexedFile& file, const Token& token)
{
    if (static_cast<unsigned char>(token.text[0]) < 0xC0)
        return nullptr;
    const auto* found = std::ranges::find_if(oddCharacters, [&](const OddCharacter& odd) {
        return file.text().substr(token.offset).starts_with(odd.bytes);
    });
    return found == std::end(oddCharacters) ? nullptr : found;
}

unsigned codePointOf(std::string_view bytes)
{
    unsigned code = static_cast<unsigned char>(bytes[0]) & (0x7FU >> bytes.size());
    for (const char byte : bytes.substr(1))
        code = code << 6 | (static_cast<unsigned char>(byte) & 0x3FU);
    return code;
}

/// `TYPE name[...]`, where `name` is one of `tokens`, as the edit that makes it `TYPE* name`.
struct PointerEdit {
    std::string_view written; ///< from the end of the type
    std::string text;
    std::string declaration;
};

std::optional<PointerEdit> asPointer(Tokens tokens, std::size_t name)
{
    if (name == 0 || name + 1 >= tokens.size() || tokens[name + 1].text != "[")
        return std::nullopt;
    const std::size_t close = closingBracket(tokens, name + 1);
    if (close >= tokens.size())
        return std::nullopt;
    std::size_t first = name - 1;
    while (first > 0 && tokens[first - 1].kind == Token::Kind::Identifier)
        --first;
    const bool hasRows = close + 1 < tokens.size() && tokens[close + 1].text == "[";
    const std::string text =
        hasRows ? fmt::format(" (*{})", tokens[name].text) : fmt::format("* {}", tokens[name].text);
    return PointerEdit{
        {tokens[name - 1].text.end(), tokens[close].text.end()},
        text,
        fmt::format("{}{}{}", textOf(tokens.subspan(first, name - first)), text, hasRows ? "[...]" : "")};
}

} // namespace

bool findsOddCharacter(Suspect& suspect, ProgramFacts&)
{
    const Tokens line = suspect.file ? suspect.file->tokensOnLine(suspect.spot.line) : Tokens();
    const auto first = std::ranges::find_if(line, [&](const Token& t) { return oddCharacterAt(*suspect.file, t); });
    if (first == line.end()) {
        suspect.captures["character"] = "a character that is not ASCII";
        return matchAny({"*non-ASCII*", "*U+*", "*Unicode*", "*UTF-8*"}, suspect.diagnostic.message).has_value();
    }
    const OddCharacter& named = *oddCharacterAt(*suspect.file, *first);
    suspect.captures["character"] = fmt::format("{} (U+{:04X})", named.name, codePointOf(named.bytes));
    Fix& fix = suspect.fixes.emplace_back(Fix{fmt::format("{}such character with a plain one", wholeFileFixTitle)});
    for (const Token& token : suspect.searches ? suspect.file->tokens() : line)
        if (const OddCharacter* odd = oddCharacterAt(*suspect.file, token))
            fix.replacements.push_back(
                {suspect.file->locate({token.text.data(), odd->bytes.size()}), std::string(odd->plain)});
    return true;
}

bool namesBuiltin(Suspect& suspect, ProgramFacts& facts)
{
    const std::string& name = suspect.captures["name"];
    const Builtin* builtin = findBuiltin(name);
    if (!builtin || builtin->about.empty())
        return false;
    // No driver lacks the standard's keywords and types, so such a message follows from another mistake.
    const bool isOptional = builtin->needs.version > 100 || !builtin->needs.features.empty();
    suspect.captures["advice"] = explainMissingBuiltin(name, *builtin, facts.compiler());
    return isOptional || builtin->kind == Builtin::Kind::Function || builtin->kind == Builtin::Kind::Constant;
}

bool namesVendorsFunction(Suspect& suspect, ProgramFacts&)
{
    constexpr std::pair<std::string_view, std::string_view> vendors[] = {
        {"intel_*", "Intel"}, {"*_intel", "Intel"},          {"__builtin_IB_*", "Intel"}, {"amd_*", "AMD"},
        {"__ockl_*", "AMD"},  {"__builtin_amdgcn_*", "AMD"}, {"__llvm_amdgcn_*", "AMD"},  {"__nvvm_*", "NVIDIA"},
        {"__nv_*", "NVIDIA"}, {"qcom_*", "Qualcomm"},        {"xcl_*", "Xilinx"},         {"*_altera", "Altera"}};
    for (const auto& [pattern, vendor] : vendors)
        if (matchWildcards(pattern, suspect.captures["name"]))
            suspect.captures["vendor"] = vendor;
    return suspect.captures.contains("vendor");
}

bool findsArrayParameter(Suspect& suspect, ProgramFacts& facts)
{
    for (const Diagnostic& note : suspect.diagnostic.children) {
        const auto parts = matchWildcards("passing argument to parameter '<name>' here", note.message);
        if (!parts)
            continue;
        const IndexedFile* file = facts.index().find(note.location.file);
        const auto excerpt = std::ranges::find(note.children, Role::Excerpt, &Diagnostic::role);
        const bool isQuoted = excerpt != note.children.end();
        const std::vector<Token> quoted = isQuoted ? tokenize(excerpt->message) : std::vector<Token>();
        const Tokens line = file && !isQuoted ? file->tokensOnLine(note.location.line) : Tokens(quoted);
        for (std::size_t at = 0; at < line.size(); ++at) {
            const auto edit = line[at].text == parts->at("name") ? asPointer(line, at) : std::nullopt;
            if (!edit)
                continue;
            suspect.captures["pointer"] = edit->declaration;
            if (!isQuoted)
                suspect.fixes.push_back(
                    {fmt::format("Use '{}'", edit->declaration), {{file->locate(edit->written), edit->text}}});
            return true;
        }
    }
    return false;
}

bool mixesHalfWithWider(Suspect& suspect, ProgramFacts&)
{
    const std::string& passed = suspect.captures["passed"];
    return passed.find('*') == std::string::npos && passed.find("half") != std::string::npos &&
           matchAny({"*float*", "*double*"}, passed);
}

bool findsNumPyType(Suspect& suspect, ProgramFacts&)
{
    constexpr std::pair<std::string_view, std::string_view> meanings[] = {
        {"int8", "char"}, {"uint8", "uchar"}, {"int16", "short"}, {"uint16", "ushort"}, {"float16", "half"}};
    const std::string words = replaceAll(withResolvedTypes(suspect.diagnostic.message), "'", " ");
    std::set<std::string_view> vectors;
    for (const Token& word : tokenize(words))
        if (NumericType::named(word.text).value_or(NumericType()).width > 1)
            vectors.insert(word.text);
    const auto* meant = std::ranges::find_if(meanings, [&](const auto& pair) { return vectors.contains(pair.first); });
    if (meant == std::end(meanings) || vectors.size() > 1)
        return false;
    const auto [type, scalar] = *meant;
    Fix fix{fmt::format("{}'{}' with '{}'", wholeFileFixTitle, type, scalar)};
    for (const Token& token : suspect.file ? suspect.file->tokens() : Tokens()) {
        // Whoever writes these knows of wide vectors.
        if (matchAny({"vload8", "vload16", "vstore8", "vstore16", "convert_*8", "convert_*16"}, token.text) ||
            (token.offset > 0 && suspect.file->text()[token.offset - 1] == '.' &&
             isAmong(token.text, {"s0", "s1", "s7", "lo", "hi"})))
            return false;
        if (token.text == type)
            fix.replacements.push_back({suspect.file->locate(token.text), std::string(scalar)});
    }
    const NumericType vector = *NumericType::named(type);
    suspect.captures["type"] = type;
    suspect.captures["vector"] = fmt::format("{} {}s", vector.width, vector.scalar);
    suspect.captures["other"] = scalar;
    if (!fix.replacements.empty() && scalar != "half" && !suspect.diagnostic.message.starts_with("typedef"))
        suspect.fixes.push_back(std::move(fix));
    return true;
}

} // namespace clyde
