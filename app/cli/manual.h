#pragma once

#include <string>
#include <vector>

namespace clyde {

struct OptionDescription {
    std::vector<std::string> names; ///< with their dashes; a positional argument has one name, with none
    std::string type;               ///< of its value, such as "FILE" or "cpp|python"; empty for a flag
    std::string help;

    bool isPositional() const { return !names.front().starts_with('-'); }
};

struct CommandDescription {
    std::string name;
    std::string summary;
    std::vector<OptionDescription> options;
    std::string footer;
    std::vector<CommandDescription> commands; ///< of the program itself
};

std::string manPageOf(const CommandDescription& program);
std::string bashCompletionOf(const CommandDescription& program);
std::string zshCompletionOf(const CommandDescription& program);
std::string fishCompletionOf(const CommandDescription& program);

} // namespace clyde
