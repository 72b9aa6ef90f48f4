#include "base/shell_words.h"
#include "cli/manual.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace clyde {
namespace {

/// How one shell is told what to offer for an option's value.
struct Offers {
    const char* words; ///< a format, for a list of them
    const char* files;
    const char* folders;
    const char* hosts;
    const char* nothing;
};

std::string pickFor(const OptionDescription& option, const Offers& offers)
{
    std::string type = option.type;
    if (type.find('|') != std::string::npos) {
        std::ranges::replace(type, '|', ' ');
        return fmt::format(fmt::runtime(offers.words), type);
    }
    if (type.starts_with("FILE") || type == "PATH")
        return offers.files;
    return type == "FOLDER" || type == "DIR" ? offers.folders : type == "HOST" ? offers.hosts : offers.nothing;
}

constexpr Offers bashOffers{R"sh(COMPREPLY=($(compgen -W '{}' -- "$cur")))sh", "_filedir", "_filedir -d",
                            R"(_known_hosts_real -a -- "$cur")", ":"};
constexpr Offers zshOffers{"({})", "_files", "_files -/", "_hosts", " "};
constexpr Offers fishOffers{" -xa '{}'", " -rF", " -xa '(__fish_complete_directories)'",
                            " -xa '(__fish_print_hostnames)'", " -x"};

std::string bashCase(const std::string& pattern, const CommandDescription& command)
{
    std::string text = fmt::format("    {})\n        case $prev in\n", pattern);
    std::vector<std::string> words;
    for (const OptionDescription& option : command.options) {
        if (option.isPositional())
            continue;
        words.insert(words.end(), option.names.begin(), option.names.end());
        if (!option.type.empty())
            text +=
                fmt::format("        {}) {}; return ;;\n", fmt::join(option.names, "|"), pickFor(option, bashOffers));
    }
    std::ranges::transform(command.commands, std::back_inserter(words), &CommandDescription::name);
    const bool takesFiles = std::ranges::any_of(command.options, &OptionDescription::isPositional);
    return fmt::format("{}        esac\n{}        COMPREPLY=($(compgen -W '{}' -- \"$cur\")) ;;\n", text,
                       takesFiles ? "        [[ $cur == -* ]] || { _filedir; return; }\n" : "", fmt::join(words, " "));
}

std::string zshEscaped(std::string_view text)
{
    std::string escaped;
    for (const char c : text)
        escaped.append(std::string_view("\\[]:").find(c) != std::string_view::npos ? "\\" : "").push_back(c);
    return escaped;
}

std::string zshArguments(const CommandDescription& command)
{
    std::string text = "_arguments";
    const auto add = [&text](const std::string& spec) { text += " \\\n            " + quoteForShell(spec); };
    for (const OptionDescription& option : command.options) {
        if (option.isPositional())
            continue;
        const std::string action = pickFor(option, zshOffers);
        for (const std::string& name : option.names)
            add(fmt::format("*{}[{}]{}", name, zshEscaped(option.help),
                            option.type.empty() ? "" : fmt::format(":{}:{}", zshEscaped(option.type), action)));
    }
    if (std::ranges::any_of(command.options, &OptionDescription::isPositional))
        add("*:file:_files");
    return text;
}

std::string fishOptions(const std::string& condition, const CommandDescription& command)
{
    std::string text;
    for (const OptionDescription& option : command.options) {
        text += "complete -c clyde -n " + quoteForShell(condition);
        if (option.isPositional()) {
            text += " -F\n";
            continue;
        }
        for (const std::string& name : option.names)
            text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
        if (!option.type.empty())
            text += pickFor(option, fishOffers);
        text += fmt::format(" -d {}\n", quoteForShell(option.help));
    }
    return text;
}

} // namespace

std::string bashCompletionOf(const CommandDescription& program)
{
    std::string script = "_clyde() {\n    local cur prev words cword\n    _init_completion || return\n"
                         "    case $((cword > 1))${words[1]} in\n";
    for (const CommandDescription& command : program.commands)
        script += bashCase('1' + command.name, command);
    return script + bashCase("*", program) + "    esac\n}\ncomplete -F _clyde clyde\n";
}

std::string zshCompletionOf(const CommandDescription& program)
{
    std::string script = "#compdef clyde\n\nif (( CURRENT == 2 )); then\n    local -a choices=(\n";
    for (const CommandDescription& command : program.commands)
        script += fmt::format("        {}\n", quoteForShell(command.name + ':' + command.summary));
    script +=
        "    )\n    _describe command choices\nelse\n    shift words\n    (( CURRENT-- ))\n    case $words[1] in\n";
    for (const CommandDescription& command : program.commands)
        script += fmt::format("    {})\n        {} ;;\n", command.name, zshArguments(command));
    return script + "    esac\nfi\n";
}

std::string fishCompletionOf(const CommandDescription& program)
{
    std::string script = "complete -c clyde -f\n" + fishOptions("__fish_use_subcommand", program);
    for (const CommandDescription& command : program.commands)
        script += fmt::format("complete -c clyde -n __fish_use_subcommand -a {} -d {}\n{}", command.name,
                              quoteForShell(command.summary),
                              fishOptions("__fish_seen_subcommand_from " + command.name, command));
    return script;
}

} // namespace clyde
