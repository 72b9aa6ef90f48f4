#pragma once

#include "base/result.h"

#include <functional>
#include <span>

namespace CLI {
class App;
}

namespace clyde {

/// The options of one command. It keeps CLI11, which is slow to compile, in one file.
class Syntax {
public:
    /// Stores a value, or says what is wrong with it.
    using Take = std::function<Result<>(const std::string&)>;

    explicit Syntax(CLI::App& app) : m_app(app) {}

    void positional(const std::string& name, const std::string& help, std::string& target);
    /// One or more words. After `--`, they may look like options.
    void positionals(const std::string& name, const std::string& help, std::vector<std::string>& target,
                     bool required = true);
    void flag(const std::string& name, const std::string& help, bool& target);
    void text(const std::string& name, const std::string& type, const std::string& help, std::string& target);
    void value(const std::string& name, const std::string& type, const std::string& help, const Take& take);
    /// An option that takes one value each time, and may be given many times.
    void repeated(const std::string& name, const std::string& type, const std::string& help, const Take& take);
    void count(const std::string& name, const std::string& type, const std::string& help, std::uint64_t least,
               std::uint64_t most, const std::function<void(std::uint64_t)>& take);
    void seconds(const std::string& name, const std::string& help, const std::function<void(double)>& take);

    /// Drops a shared option, so that a command can declare its own of that name.
    void remove(const std::string& name);
    void require(const std::string& name);
    void exclude(const std::string& name, const std::string& other);
    void need(const std::string& name, const std::string& other);
    /// Runs when this command is chosen, before its options are read.
    void onChosen(const std::function<void()>& setDefaults);
    /// Text that follows the options in `--help`.
    void footer(const std::string& text);

private:
    CLI::App& m_app;
};

struct Options;

/// Does a command's work, and returns the process's exit code.
using Action = std::function<int()>;

struct Command {
    const char* name;
    const char* description;
    /// Declares the options. The action runs after they have been read, if this is the chosen command.
    Action (*declare)(Syntax&, Options&);
};

/// Even after an error, `options.json` says how the user wants to hear of it.
Result<Action> parseCommandLine(int argc, char** argv, std::span<const Command> commands, Options& options);

} // namespace clyde
