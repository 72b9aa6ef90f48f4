#include "cli/syntax.h"

#include "cli/manual.h"
#include "cli/output.h"

#include <CLI/CLI.hpp>

#include <charconv>
#include <sstream>

namespace clyde {
namespace {

constexpr const char* jsonHelp = "Print one JSON object and nothing else, whatever the outcome";

constexpr const char* exitCodesHelp = R"(Exit codes:
  0  all is well
  1  the kernel is wrong: it did not build, failed a check, or has a fault
  2  the request is wrong: options, experiment, data file, launch sizes, no device
  3  the run did not finish: it crashed, timed out, or the driver failed

Example:
  clyde new blur.cl                 # writes blur.clyde.toml
  clyde run blur.cl --print out)";

std::function<void(const std::string&)> throwing(const std::string& name, const Syntax::Take& take)
{
    return [name, take](const std::string& text) {
        if (const Result<> taken = take(text); !taken)
            throw CLI::ValidationError(name, taken.error().message);
    };
}

template <typename T>
std::optional<T> wholeTextAs(const std::string& text)
{
    T number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

CommandDescription describeApp(const CLI::App& app)
{
    CommandDescription command{.name = app.get_name(), .summary = app.get_description(), .footer = app.get_footer()};
    for (const CLI::Option* option : app.get_options())
        command.options.push_back(
            {CLI::detail::split(option->get_name(!option->nonpositional(), option->nonpositional()), ','),
             option->get_expected_min() == 0 ? "" : option->get_type_name(), option->get_description()});
    for (const CLI::App* own : app.get_subcommands({}))
        command.commands.push_back(describeApp(*own));
    return command;
}

/// `key` holds the text in JSON.
Action printing(const Options& options, const std::string& key, const std::string& text)
{
    return [&options, output = CommandOutput{text, {{key, text}}}] { return finish(options, {}, output); };
}

void addGenerateOption(CLI::App& app, const Options& options, Action& chosen)
{
    static const std::map<std::string, std::string (*)(const CommandDescription&)> writers{
        {"man", manPageOf}, {"bash", bashCompletionOf}, {"zsh", zshCompletionOf}, {"fish", fishCompletionOf}};
    Syntax(app).value("--generate", "man|bash|zsh|fish", "Print the man page, or a shell's completion script",
                      [&](const std::string& kind) -> Result<> {
                          if (!writers.contains(kind))
                              return fail("'{}' is not man, bash, zsh or fish", kind);
                          chosen = printing(options, kind, writers.at(kind)(describeApp(app)));
                          return {};
                      });
    app.get_option("--generate")->excludes("--json");
}

} // namespace

void Syntax::positional(const std::string& name, const std::string& help, std::string& target)
{
    m_app.add_option(name, target, help)->required();
}

void Syntax::positionals(const std::string& name, const std::string& help, std::vector<std::string>& target,
                         bool required)
{
    m_app.add_option(name, target, help)->required(required);
}

void Syntax::flag(const std::string& name, const std::string& help, bool& target)
{
    m_app.add_flag(name, target, help);
}

void Syntax::text(const std::string& name, const std::string& type, const std::string& help, std::string& target)
{
    m_app.add_option(name, target, help)->type_name(type);
}

void Syntax::value(const std::string& name, const std::string& type, const std::string& help, const Take& take)
{
    m_app.add_option_function<std::string>(name, throwing(name, take), help)->type_name(type);
}

void Syntax::repeated(const std::string& name, const std::string& type, const std::string& help, const Take& take)
{
    const auto takeAll = [takeOne = throwing(name, take)](const std::vector<std::string>& values) {
        std::ranges::for_each(values, takeOne);
    };
    m_app.add_option_function<std::vector<std::string>>(name, takeAll, help)->type_name(type)->allow_extra_args(false);
}

void Syntax::count(const std::string& name, const std::string& type, const std::string& help, std::uint64_t least,
                   std::uint64_t most, const std::function<void(std::uint64_t)>& take)
{
    value(name, type, help, [least, most, take](const std::string& text) -> Result<> {
        const std::optional<std::uint64_t> number = wholeTextAs<std::uint64_t>(text);
        if (!number || *number < least || *number > most)
            return fail("'{}' is not a whole number from {}{}", text, least,
                        most == UINT64_MAX ? " up" : fmt::format(" to {}", most));
        take(*number);
        return {};
    });
}

void Syntax::seconds(const std::string& name, const std::string& help, const std::function<void(double)>& take)
{
    value(name, "SECONDS", help, [take](const std::string& text) -> Result<> {
        const std::optional<double> number = wholeTextAs<double>(text);
        if (!number || !(*number >= 0 && *number < 1e9))
            return fail("'{}' is not a number of seconds", text);
        take(*number);
        return {};
    });
}

void Syntax::remove(const std::string& name)
{
    m_app.remove_option(m_app.get_option(name));
}

void Syntax::require(const std::string& name)
{
    m_app.get_option(name)->required();
}

void Syntax::exclude(const std::string& name, const std::string& other)
{
    m_app.get_option(name)->excludes(other);
}

void Syntax::need(const std::string& name, const std::string& other)
{
    m_app.get_option(name)->needs(other);
}

void Syntax::onChosen(const std::function<void()>& setDefaults)
{
    m_app.preparse_callback([setDefaults](std::size_t) { setDefaults(); });
}

void Syntax::footer(const std::string& text)
{
    m_app.footer(text);
}

Result<Action> parseCommandLine(int argc, char** argv, std::span<const Command> commands, Options& options)
{
    const auto ownEnd = std::find(argv + 1, argv + argc, std::string_view("--"));
    options.json = std::find(argv + 1, ownEnd, std::string_view("--json")) != ownEnd;

    CLI::App app("Clyde builds, runs and checks OpenCL kernels, with no host code.", "clyde");
    app.set_version_flag("--version", "clyde " CLYDE_VERSION);
    app.require_subcommand(0, 1);
    app.add_flag("--json")->description(jsonHelp);
    Action chosen;
    addGenerateOption(app, options, chosen);
    for (const Command& command : commands) {
        CLI::App& own = *app.add_subcommand(command.name, command.description);
        own.add_flag("--json")->description(jsonHelp);
        Syntax syntax(own);
        own.callback([&chosen, action = command.declare(syntax, options)] { chosen = action; });
    }
    app.footer(exitCodesHelp);

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& success) {
        std::ostringstream text;
        app.exit(success, text);
        return printing(options, success.get_name() == "CallForVersion" ? "version" : "help", text.str());
    } catch (const CLI::ParseError& error) {
        const auto named = app.get_subcommands();
        const std::string command = named.empty() ? "" : named.front()->get_name() + ' ';
        return tl::unexpected(Error{.message = error.what(), .help = fmt::format("See 'clyde {}--help'.", command)});
    }
    if (!chosen)
        return tl::unexpected(Error{.message = "give a command", .help = app.help()});
    return chosen;
}

} // namespace clyde
