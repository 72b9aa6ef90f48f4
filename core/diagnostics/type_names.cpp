#include "diagnostics/type_names.h"

#include "base/text.h"
#include "base/wildcard.h"
#include "source/c_tokens.h"

#include <fmt/format.h>

namespace clyde {
namespace {

constexpr std::string_view scalarsByRank[] = {"char", "uchar", "short", "ushort", "int",   "uint",
                                              "long", "ulong", "half",  "float",  "double"};
constexpr int vectorWidths[] = {1, 2, 3, 4, 8, 16};

} // namespace

std::optional<NumericType> NumericType::named(std::string_view name)
{
    if (name == "size_t")
        return NumericType{"ulong"};
    for (const std::string_view scalar : scalarsByRank)
        for (const int width : vectorWidths)
            if (name.starts_with(scalar) && name == NumericType{scalar, width}.name())
                return NumericType{scalar, width};
    return std::nullopt;
}

std::string NumericType::name() const
{
    return std::string(scalar) + (width == 1 ? "" : std::to_string(width));
}

bool NumericType::isFloating() const
{
    return rank() >= NumericType{"half"}.rank();
}

int NumericType::rank() const
{
    return static_cast<int>(std::ranges::find(scalarsByRank, scalar) - std::begin(scalarsByRank));
}

std::string plainTypeName(std::string_view printed)
{
    const std::vector<Token> tokens = tokenize(printed);
    std::string space;
    std::string base;
    std::string width;
    std::string stars;
    bool isUnsigned = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view word = tokens[i].text.substr(tokens[i].text.starts_with("__") ? 2 : 0);
        if (word == "*" || word == "[")
            stars += '*';
        else if (stars.empty() && isAmong(word, {"global", "local", "constant", "read_only", "write_only"}))
            space = std::string(word) + " ";
        else if (word == "unsigned")
            isUnsigned = true;
        else if (word == "ext_vector_type" && i + 2 < tokens.size())
            width = tokens[i + 2].text;
        else if (base.empty() && tokens[i].kind == Token::Kind::Identifier &&
                 !isAmong(word, {"const", "volatile", "restrict", "private", "generic", "signed", "struct",
                                 "attribute__", "address_space"}))
            base = word;
    }
    if (isUnsigned)
        base = "u" + (base.empty() ? "int" : base);
    // An address space matters only behind a pointer.
    const bool isImage = base.starts_with("image");
    return (isImage && space.empty() ? "read_only " : isImage || !stars.empty() ? space : "") + base + width + stars;
}

std::string withPlainTypes(std::string message)
{
    for (const std::string_view aside : {" (vector of ", " (aka '"})
        for (std::size_t at = 0; (at = message.find(aside, at)) != std::string::npos;)
            message.erase(at, std::min(message.find(aside.ends_with('\'') ? "')" : "s)", at), message.size()) + 2 - at);
    for (const std::string_view qualifier :
         {"__private ", "__private", "__global ", "__local ", "__constant ", "const "})
        message = replaceAll(message, qualifier, "");
    return message;
}

std::string withResolvedTypes(std::string message)
{
    for (std::size_t open = 0; (open = message.find('\'', open)) != std::string::npos;) {
        const std::string_view rest = std::string_view(message).substr(open + 1);
        const std::string_view quoted = rest.substr(0, rest.find('\''));
        std::string_view after = rest.substr(std::min(quoted.size() + 1, rest.size()));
        std::string type = quoted.find("ext_vector_type") == quoted.npos ? std::string(quoted) : plainTypeName(quoted);
        std::size_t kept = after.size();
        if (const auto aside = matchWildcards(" (aka '<type>')<rest>", after)) {
            type = plainTypeName(aside->at("type"));
            kept = aside->at("rest").size();
        } else if (const auto vector = matchWildcards(" (vector of <width> '<scalar>' values)<rest>", after)) {
            type = plainTypeName(vector->at("scalar")) + vector->at("width");
            kept = vector->at("rest").size();
        }
        message = fmt::format("{}'{}'{}", message.substr(0, open), type, after.substr(after.size() - kept));
        open += type.size() + 2;
    }
    return withPlainTypes(std::move(message));
}

} // namespace clyde
