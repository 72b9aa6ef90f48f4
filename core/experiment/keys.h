#pragma once

// The keys of an experiment. Reading, paths, forms and the tables of docs/experiments.md all follow this list.

#include "toml/value.h"

#include <optional>

namespace clyde {

/// The kinds of table in an experiment.
enum class Table {
    Top,
    Variant,
    Slider,
    Define,
    Buffer,
    Image,
    Field,
    Step,
    Check,
    Metrics,
    Tune,
    Goals,
    Budget,
    MemoryArgument,
    LocalArgument,
    SamplerArgument,
    TypedArgument,
};

struct Key {
    /// What its strings lead to.
    enum class Names { Nothing, Source, Answer, Solution, Script, Data, IncludeFolder, Options, MacroValues };

    std::string name;
    std::vector<Table> tables;
    std::string_view example;
    std::string_view meaning;   ///< in Markdown
    bool isAlternative = false; ///< one of a group that its table chooses from
    std::vector<std::string> choices;
    Names names = Names::Nothing;
    std::optional<Table> inner; ///< the kind of table that it holds
    bool holdsMany = false;     ///< of those, in a list or by name

    bool isIn(Table table) const;
    /// Without the Markdown.
    std::string plainMeaning() const;
};

const std::vector<Key>& allKeys();
const Key* findKey(Table table, std::string_view name);
/// The innermost key on the way to `path`, from the top of an experiment; or null.
const Key* keyAt(const TomlPath& path);

/// In the order of the list.
std::vector<std::string> keysOf(Table table);
std::vector<std::string> alternativesOf(Table table);

} // namespace clyde
