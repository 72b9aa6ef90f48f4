#include "language/builtins.h"

#include "base/text.h"

#include <toml++/toml.h>

namespace clyde {
namespace {

constexpr std::string_view builtinsText =
#include "builtins.toml.inc"
    ;

std::vector<std::string> splitAt(std::string_view text, char separator)
{
    std::vector<std::string> parts(1);
    for (const char c : text) {
        if (c == separator)
            parts.emplace_back();
        else
            parts.back() += c;
    }
    return parts;
}

/// "a{b,c}d" gives "abd" and "acd".
void expandBraces(const std::string& pattern, std::vector<std::string>& names)
{
    const std::size_t open = pattern.find('{');
    if (open == std::string::npos) {
        names.push_back(pattern);
        return;
    }
    const std::size_t close = pattern.find('}', open);
    for (const std::string& choice : splitAt(pattern.substr(open + 1, close - open - 1), ','))
        expandBraces(pattern.substr(0, open) + choice + pattern.substr(close + 1), names);
}

void addFamily(const toml::table& family, SymbolKind kind, std::map<std::string, Builtin, std::less<>>& table)
{
    std::vector<std::string> names;
    for (const std::string& pattern : splitAt(family["names"].value_or(""), ' '))
        expandBraces(pattern, names);
    for (const std::string& name : names) {
        Builtin builtin{kind, {}, family["about"].value_or("")};
        if (const toml::array* forms = family["forms"].as_array())
            for (const toml::node& form : *forms)
                builtin.forms.push_back(replaceAll(form.value_or(""), "@", name));
        table[name] = std::move(builtin);
    }
}

} // namespace

const std::map<std::string, Builtin, std::less<>>& builtins()
{
    static const auto table = [] {
        std::map<std::string, Builtin, std::less<>> result;
        const toml::table root = toml::parse(builtinsText);
        for (const auto& [key, kind] : {std::pair{"functions", SymbolKind::Builtin},
                                        {"keywords", SymbolKind::Keyword},
                                        {"types", SymbolKind::Type},
                                        {"constants", SymbolKind::Constant}})
            for (const toml::node& family : *root[key].as_array())
                addFamily(*family.as_table(), kind, result);
        return result;
    }();
    return table;
}

} // namespace clyde
