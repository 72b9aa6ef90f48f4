#include "diagnostics/builtins.h"

#include "base/text.h"
#include "base/wildcard.h"
#include "diagnostics/functions.h"
#include "system/files.h"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <filesystem>

namespace clyde {
namespace {

using BuiltinTable = std::map<std::string, Builtin, std::less<>>;

constexpr std::string_view builtinFiles[] = {
#include "builtins.inc"
};

/// Notes each function and macro of one of clang's headers, with the conditions around it.
class HeaderReader {
public:
    explicit HeaderReader(BuiltinTable& table) : m_table(table) {}

    void read(const std::string& text)
    {
        const std::vector<Token> tokens = tokenize(text);
        for (auto start = tokens.begin(); start != tokens.end();) {
            const auto end = std::find_if(start + 1, tokens.end(), [start](const Token& token) {
                return start->inDirective ? token.startsLine : token.inDirective || (&token - 1)->text == ";";
            });
            if (start->inDirective)
                readDirective({start + 1, end});
            else
                readDeclaration({start, end});
            start = end;
        }
    }

private:
    void readDirective(Tokens line)
    {
        const std::string_view word = line.empty() ? "" : line[0].text;
        if (word.starts_with("if"))
            m_conditions.push_back(word == "ifndef" ? Needs() : readCondition(line));
        else if (word.starts_with("el") && !m_conditions.empty())
            m_conditions.back() = {};
        else if (word == "endif" && !m_conditions.empty())
            m_conditions.pop_back();
        else if (word == "define" && line.size() > 2 && !matchAny({"_*", "cl_*"}, line[1].text))
            add(line[1].text, line[2].offset == line[1].offset + line[1].text.size() ? Builtin::Kind::Function
                                                                                     : Builtin::Kind::Constant);
    }

    static Needs readCondition(Tokens line)
    {
        Needs needs;
        for (std::size_t i = 1; i < line.size(); ++i) {
            const std::string_view word = line[i].text;
            // What 3.0 adds is further forms of 2.0's functions.
            if (word.starts_with("CL_VERSION_") && line[i - 1].text == "=")
                needs.version = word.ends_with("1_2") ? 120 : 200;
            else if (word == "__opencl_subgroup_builtins")
                needs.features.emplace_back("cl_khr_subgroups");
            else if ((word.starts_with("cl_") || word.starts_with("__opencl_c_")) && !word.ends_with("_builtins"))
                needs.features.emplace_back(word);
        }
        return needs;
    }

    void readDeclaration(Tokens declaration)
    {
        const auto open = std::ranges::find(declaration, "(", &Token::text);
        if (open == declaration.end() || std::ranges::find(declaration.begin(), open, "__ovld", &Token::text) == open)
            return;
        Builtin& builtin = add((open - 1)->text, Builtin::Kind::Function);
        if (!builtin.forms.empty())
            return;
        std::string& form = builtin.forms.emplace_back();
        for (const Token& token : declaration) {
            if (isAmong(token.text, {"__ovld", "__conv", "__cnfn", "__purefn", ";"}))
                continue;
            const bool touches = form.empty() || form.ends_with('(') || token.kind == Token::Kind::Punctuation;
            form.append(touches ? "" : " ").append(token.text.substr(token.text.starts_with("__") ? 2 : 0));
        }
    }

    Builtin& add(std::string_view name, Builtin::Kind kind)
    {
        const auto known = m_table.find(name);
        if (known != m_table.end() && known->second.needs.features.empty() && known->second.needs.version == 100)
            return known->second;
        Needs all;
        for (const Needs& condition : m_conditions) {
            all.version = std::max(all.version, condition.version);
            all.features.insert(all.features.end(), condition.features.begin(), condition.features.end());
        }
        all = needsOf(std::move(all.features), all.version);
        Builtin& builtin = m_table.try_emplace(std::string(name), Builtin{kind, all}).first->second;
        if (std::pair(all.features.size(), all.version) <
            std::pair(builtin.needs.features.size(), builtin.needs.version))
            builtin.needs = std::move(all);
        return builtin;
    }

    BuiltinTable& m_table;
    std::vector<Needs> m_conditions;
};

std::vector<std::string> piecesOf(std::string_view text, char separator)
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
    for (const std::string& choice : piecesOf(pattern.substr(open + 1, close - open - 1), ','))
        expandBraces(pattern.substr(0, open) + choice + pattern.substr(close + 1), names);
}

void addFamily(const toml::table& family, Builtin::Kind kind, BuiltinTable& table)
{
    std::vector<std::string> names;
    for (const std::string& pattern : piecesOf(family["names"].value_or(""), ' '))
        expandBraces(pattern, names);
    const std::optional<std::string> features = family["needs"].value<std::string>();
    for (const std::string& name : names) {
        Builtin& builtin = table[name];
        builtin.kind = kind;
        builtin.about = family["about"].value_or(builtin.about);
        builtin.instead = family["instead"].value_or(builtin.instead);
        if (features || family.contains("version"))
            builtin.needs = needsOf(features ? piecesOf(*features, ' ') : std::vector<std::string>(),
                                    family["version"].value_or(100));
        if (const toml::array* forms = family["forms"].as_array()) {
            builtin.forms.clear();
            for (const toml::node& form : *forms)
                builtin.forms.push_back(replaceAll(form.value_or(""), "@", name));
        }
    }
}

BuiltinTable readBuiltins()
{
    BuiltinTable table;
    for (const std::string& folder : clangIncludeFolders())
        if (table.empty())
            for (const char* header : {"/opencl-c-base.h", "/opencl-c.h"})
                HeaderReader(table).read(readFile(folder + header).value_or(""));
    for (auto& [name, builtin] : table)
        builtin.about = builtin.needs.features.empty()
                            ? "Part of OpenCL C."
                            : fmt::format("Part of {}.", fmt::join(builtin.needs.features, " and "));
    for (const std::string_view text : builtinFiles) {
        const toml::table root = toml::parse(text);
        for (const auto& [key, kind] : {std::pair{"functions", Builtin::Kind::Function},
                                        {"keywords", Builtin::Kind::Keyword},
                                        {"types", Builtin::Kind::Type},
                                        {"constants", Builtin::Kind::Constant}})
            if (const toml::array* families = root[key].as_array())
                for (const toml::node& family : *families)
                    addFamily(*family.as_table(), kind, table);
    }
    return table;
}

} // namespace

const std::map<std::string, Builtin, std::less<>>& builtins()
{
    static const BuiltinTable table = readBuiltins();
    return table;
}

const Builtin* findBuiltin(std::string_view name)
{
    const auto found = builtins().find(name);
    return found == builtins().end() ? nullptr : &found->second;
}

Needs needsOf(std::vector<std::string> features, int version)
{
    for (const std::string& feature : features)
        if (matchAny({"__opencl_c_*", "cl_khr_subgroup*", "cl_khr_mipmap*"}, feature) && feature != "__opencl_c_images")
            version = std::max(version, 200);
    return {version, std::move(features)};
}

const std::vector<std::string>& clangIncludeFolders()
{
    // The tarball brings clang's headers along.
    static const std::vector<std::string> folders{
        std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../include", CLYDE_CLANG_INCLUDE_FOLDER};
    return folders;
}

} // namespace clyde
